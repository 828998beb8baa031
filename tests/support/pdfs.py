"""Small PDFs with each text at a given place."""


def pdf_of(*pages, trailer=""):
    """Each page is a list of `(x, y, text)`, in points from the top left, drawn in that order."""
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for texts in pages:
        drawn = " ".join(f"BT /F 10 Tf {x} {842 - y} Td <{text.encode('cp1252').hex()}> Tj ET" for x, y, text in texts)
        objects.append(f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream")
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents {len(objects)} 0 R>>")
    kids = " ".join(f"{number} 0 R" for number in range(5, len(objects) + 1, 2))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/Resources<</Font<</F 3 0 R>>>>>>"
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    table += f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>"
    return f"{body}{table}\nstartxref\n{len(body)}\n%%EOF".encode()


def locked_pdf():
    key = "ab" * 32
    return pdf_of(
        [(50, 50, "Total 5")], trailer=f"/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{key}>/U<{key}>>>"
    )
