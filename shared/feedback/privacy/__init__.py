"""Masking a respondent's name and contact details in what they wrote."""

from shared.feedback.privacy.contacts import EMAIL, mask_contacts
from shared.feedback.privacy.mask import Mask
from shared.feedback.privacy.words import PERSON

__all__ = ["EMAIL", "PERSON", "Mask", "mask_contacts"]
