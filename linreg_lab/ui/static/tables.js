// Any table on the page as a CSV file. As in spreadsheets.py, nobody's text becomes a formula.

const NUMBER = /^[+−]?\d[\d,]*(\.\d+)?(e-?\d+)?$/;
const FORMULA = /(^|[;\t\r\n])([ "]*[=+\-@＝＋－＠])/g;

/** A figure loses its thousands separators, so that a spreadsheet reads it as a number. */
export function csvCell(text, isFigure) {
  if (isFigure && NUMBER.test(text)) return text.replace(/[+,]/g, "").replace("−", "-");
  return `"${text.replace(FORMULA, "$1'$2").replaceAll('"', '""')}"`;
}

export function saveTable(table, file) {
  const lines = [...table.rows].map((row) =>
    [...row.cells]
      .filter((cell) => !cell.matches(".buttons"))
      .map((cell) => csvCell(cell.textContent, cell.matches(".number")))
      .join(","),
  );
  const words = `${file.replace(/\.\w+$/, "")} ${table.caption.firstChild.textContent}`;
  const link = document.createElement("a");
  link.download = `${words.replace(/[^\p{L}\p{N}]+/gu, "_").slice(0, 120)}.csv`;
  link.href = `data:text/csv;charset=utf-8,${encodeURIComponent(`\ufeff${lines.join("\r\n")}\r\n`)}`;
  link.click();
}
