"""One small table, in the ways that people and programs write it."""

import pandas as pd
import xlwt

NUMBERS = [[1200.5, 3, 250000], [850.25, 2, 180500], [2100.75, 4, 410000], [990.5, 2, 199999]]
BODY = "1200.5,3,250000\n850.25,2,180500\n2100.75,4,410000\n990.5,2,199999\n"
CLEAN = "size,rooms,price\n" + BODY
VARIANTS = {
    "clean": CLEAN,
    "no header": BODY,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "runs of spaces": "  " + CLEAN.replace(",", "    "),
    "spaces, no header": BODY.replace(",", "  "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "windows lines": CLEAN.replace("\n", "\r\n"),
    "old mac lines": CLEAN.replace("\n", "\r"),
    "title": "House prices\n\n" + CLEAN,
    "padded title": "House prices,,\nSpring survey,,\n,,\n" + CLEAN,
    "two header rows": "size,rooms,price\n(m2),(count),(yen)\n" + BODY,
    "blank rows": CLEAN.replace("\n", "\n\n"),
    "blank columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "totals": CLEAN + "Total,11,1040499\n",
    "subtotals": "size,rooms,price\n"
    + BODY.replace("2100.75", "East total,5,430500\n2100.75")
    + "West Total,6,609999\n",
    "total first": CLEAN.replace("1200.5", "Total,11,1040499\n1200.5"),
    "shuffled index": ",size,rooms,price\n"
    + "".join(map(str.__add__, ("7,", "2,", "9,", "4,"), BODY.splitlines(True), strict=True)),
    "a last row of separators": CLEAN + ",,,,,\n",
    "arff, spaces": "@relation h\n@attribute a real\n@attribute n integer\n@attribute p real\n@data\n"
    + BODY.replace(",", " "),
    "percent comments": "% exported, by a script\n" + BODY.replace("2100.75", "% second batch\n2100.75"),
    "comments among spaces": BODY.replace(",", " ").replace("2100.75", "# the second batch of rows\n2100.75"),
    "spaces and tabs": "size rooms\tprice\n"
    + BODY.replace(",", "   ", 1).replace(",", "\t", 4).replace(",", " "),
    "double colons": BODY.replace(",", "::"),
    "one year among names": "size,2019,price\n" + BODY,
    "codes above names": "A1101,A1102,B2101\n" + CLEAN,
    "header with a marker": "# of m2,rooms,price\n" + BODY,
    "key and value titles": "Source:,survey\nYear:,2020\n" + CLEAN,
    "comments": "# exported\n" + CLEAN,
    "years": "2019,2020,2021\n" + BODY,
    "currency and units": 'size,rooms,price\n"1,200.5 m2",3,"$250,000"\n850.25 m2,2,"$180,500"\n'
    '"2,100.75 m2",4,"$410,000"\n990.5 m2,2,"$199,999"\n',
    "continental": "size;rooms;price\n1.200,5;3;250.000,00 €\n850,25;2;180.500,00 €\n"
    "2.100,75;4;410.000,00 €\n990,5;2;199.999,00 €\n",
    "octave": "# Created by Octave\n# name: data\n# type: matrix\n# rows: 4\n# columns: 3\n"
    + BODY.replace(",", " "),
    "octave, padded": "# name: data \n# type: matrix \n# rows: 4 \n# columns: 3 \n" + BODY.replace(",", " "),
    "arff": "@relation h\n@attribute size numeric\n@attribute n real\n@attribute price numeric\n@data\n"
    + BODY,
}


def write_workbook(path, sheets):
    if path.suffix == ".xls":
        book = xlwt.Workbook()
        for name, rows in sheets.items():
            sheet = book.add_sheet(name)
            for i, row in enumerate(rows):
                for j, cell in enumerate(row):
                    sheet.write(i, j, cell)
        book.save(path)
    else:
        with pd.ExcelWriter(str(path)) as writer:  # given a Path, it writes xlsx whatever the suffix
            for name, rows in sheets.items():
                pd.DataFrame(rows).to_excel(writer, sheet_name=name, header=False, index=False)
