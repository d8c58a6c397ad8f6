"""The least XML that makes a workbook."""

import io
import zipfile

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
OASIS = "urn:oasis:names:tc:opendocument:xmlns"
NUMBER_FORMATS = {"general": 0, "date": 14, "time": 21, "duration": 46}  # built into xlsx


def archive(members: dict[str, str | bytes]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name, content in members.items():
            packed.writestr(name, content)
    return file.getvalue()


def xlsx(
    cells: dict[str, str | int | tuple[float, str]], merged: str = "", shared: tuple[str, ...] = ()
) -> bytes:
    """One sheet, from cells such as {"A1": "text", "A2": (0.5, "time")}.

    A bare number is a place in `shared`. `merged` has ranges with spaces between them.
    """
    rows = ""
    for place, cell in cells.items():
        if isinstance(cell, str):
            rows += f'<row><c r="{place}" t="str"><v>{cell}</v></c></row>'
        elif isinstance(cell, int):
            rows += f'<row><c r="{place}" t="s"><v>{cell}</v></c></row>'
        else:
            style = list(NUMBER_FORMATS).index(cell[1])
            rows += f'<row><c r="{place}" s="{style}"><v>{cell[0]}</v></c></row>'
    styles = "".join(f'<xf numFmtId="{number}"/>' for number in NUMBER_FORMATS.values())
    ranges = "".join(f'<mergeCell ref="{span}"/>' for span in merged.split())
    merges = ranges and f"<mergeCells>{ranges}</mergeCells>"
    strings = "".join(f"<si><t>{text}</t></si>" for text in shared)
    link = '<Relationships><Relationship Id="r" Type="{}/{}" Target="{}"/></Relationships>'
    return archive(
        {
            "_rels/.rels": link.format(OFFICE, "officeDocument", "xl/workbook.xml"),
            "xl/_rels/workbook.xml.rels": link.format(OFFICE, "worksheet", "worksheets/s.xml"),
            "xl/workbook.xml": f'<workbook xmlns:r="{OFFICE}"><sheets>'
            '<sheet name="S" sheetId="1" r:id="r"/></sheets></workbook>',
            "xl/sharedStrings.xml": f"<sst>{strings}</sst>",
            "xl/styles.xml": f"<styleSheet><cellXfs>{styles}</cellXfs></styleSheet>",
            "xl/worksheets/s.xml": f"<worksheet><sheetData>{rows}</sheetData>{merges}</worksheet>",
        }
    )


def ods(*blocks: tuple[int, int, int | None]) -> bytes:
    """One sheet of blocks, one under another: so many rows and columns of a number, or empty."""
    rows = "".join(
        f'<table:table-row table:number-rows-repeated="{height}">'
        f'<table:table-cell table:number-columns-repeated="{width}"'
        + ("" if value is None else f' office:value-type="float" office:value="{value}"')
        + "/></table:table-row>"
        for height, width, value in blocks
    )
    return ods_of_rows(rows)


def ods_of_rows(*sheets: str) -> bytes:
    """From the XML of each sheet's rows. The sheets are called S, SS and so on."""
    tables = (
        f'<table:table table:name="{"S" * n}">{x}</table:table>' for n, x in enumerate(sheets, 1)
    )
    return archive(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f'<office:document-content xmlns:office="{OASIS}:office:1.0" '
            f'xmlns:table="{OASIS}:table:1.0">{"".join(tables)}</office:document-content>',
        }
    )
