"""Where everything is kept in the datasets store. Each stage has a folder for each recipe."""

RECIPES = "recipes/"
RIPD, RAWD, DUMP, PROFILES, FIXD, PKGD = "ripd/", "rawd/", "dump/", "profiles/", "fixd/", "pkgd/"
PUBLISHED = "published/"
MONITORING = "monitoring/"
BATCHES = "batches/"
# This installation's own prefix under PUBLISHED. Each mirror and each outside publisher has another.
LOCAL = "local"
# Names become keys, addresses and Data Package names.
NAME = "[a-z0-9][a-z0-9_-]{0,63}"
SET_ASIDE = "set-aside.csv"
DESCRIPTOR = "datapackage.json"
FORMAT_VERSION = 1
