"""Small synthetic documents, made in memory."""

import io
import zipfile
import zlib

import pypdfium2 as pdfium


def pdf(*pages, encrypted=False):
    """Each page is its lines of text, or a picture from `scan`."""
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"",
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    kids = []

    def add(content):
        objects.append(content)
        return len(objects)

    def stream(content, fields=b""):
        return add(b"<<%s/Length %d>>\nstream\n%s\nendstream" % (fields, len(content), content))

    for page in pages:
        if isinstance(page, tuple):
            fields = b"/Subtype/Image/Width %d/Height %d/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/FlateDecode"
            resources = b"/XObject<</I %d 0 R>>" % stream(zlib.compress(page[2]), fields % page[:2])
            drawing = b"595 0 0 842 0 0 cm /I Do"
        else:
            resources = b"/Font<</F 3 0 R>>"
            drawing = b"BT /F 12 Tf 18 TL 60 780 Td %s ET" % b" ".join(
                b"(%s) '" % line.encode("cp1252") for line in page
            )
        kids.append(
            add(
                b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<<%s>>/Contents %d 0 R>>"
                % (resources, stream(drawing))
            )
        )
    objects[1] = b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(kids), b" ".join(b"%d 0 R" % kid for kid in kids))
    lock = b""
    if encrypted:
        lock = b"/ID[<00><00>]/Encrypt %d 0 R" % add(
            b"<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%s>>>" % (b"11" * 32, b"22" * 32)
        )
    content, places = b"%PDF-1.4\n", b""
    for number, body in enumerate(objects, 1):
        places += b"%010d 00000 n \n" % len(content)
        content += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    table = b"xref\n0 %d\n0000000000 65535 f \n%strailer\n<</Size %d/Root 1 0 R%s>>\n" % (size, places, size, lock)
    return content + table + b"startxref\n%d\n%%%%EOF\n" % len(content)


def scan(lines):
    picture = pdfium.PdfDocument(pdf(lines))[0].render(scale=3, grayscale=True)
    return picture.stride, picture.height, bytes(picture.buffer)


def docx(*paragraphs):
    main = "http://schemas.openxmlformats.org"
    body = "".join(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in paragraphs)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as package:
        package.writestr(
            "[Content_Types].xml",
            f'<Types xmlns="{main}/package/2006/content-types"><Override PartName="/word/document.xml" ContentType='
            '"application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>',
        )
        package.writestr(
            "_rels/.rels",
            f'<Relationships xmlns="{main}/package/2006/relationships"><Relationship Id="r" Target="word/document.xml"'
            f' Type="{main}/officeDocument/2006/relationships/officeDocument"/></Relationships>',
        )
        document = f'<w:document xmlns:w="{main}/wordprocessingml/2006/main"><w:body>{body}</w:body></w:document>'
        package.writestr("word/document.xml", document)
    return content.getvalue()
