// The printed report. Every text comes from pdf.py as a string, and strings are never markup.
#let report = json(bytes(sys.inputs.report))
#let words = report.words
#let (teal, orange, grey, pale) = ("#0B7A75", "#C4510B", "#59636E", "#F2F5F6").map(rgb)

#set document(title: report.title)
#set text(font: report.font, lang: report.language, size: 9.5pt)
#set page(paper: "a4", margin: (x: 17mm, y: 17mm), footer: context {
  set text(7.5pt, grey)
  [VistaPulse · #report.period #h(1fr) #report.simulated #h(1em) #counter(page).display()]
})
#show heading: it => block(above: 15pt, below: 8pt, text(12pt, teal, weight: "regular", it.body))

#let small(body) = text(8pt, grey, body)
#let chart(name) = if name in report.charts {
  let (title, svg) = report.charts.at(name)
  heading(title)
  image(bytes(svg), width: 100%, alt: title)
}
// Long names and many spots make a page's content smaller, never longer.
#let fitted(body) = layout(room => {
  let content = block(width: room.width, breakable: false, body)
  let factor = calc.min(1, room.height / measure(content).height * 0.995)
  align(center, scale(factor * 100%, reflow: true, align(left, content)))
})

#let summary = {
  text(19pt, report.title)
  v(-9pt)
  text(grey, report.period)
  if report.simulated != none { h(1fr); text(orange, report.simulated) }
  grid(columns: (1fr,) * 4, gutter: 6pt, fill: pale, inset: 8pt, ..report.figures.map(figure => {
    small(figure.label)
    block(above: 7pt, below: 7pt, text(18pt, figure.value))
    small(figure.note)
    if figure.change != none { linebreak(); small(figure.change) }
  }))

  heading(words.findings)
  if report.findings == () { report.no_findings.join(linebreak()) }
  grid(columns: (auto, 1fr), column-gutter: 6pt, row-gutter: 9pt, ..report.findings.map(finding => (
    if finding.good { text(teal, "▲") } else { text(orange, "▼") },
    [#text(10.5pt, finding.text) \ #small(finding.evidence)],
  )).flatten())

  if report.fixes != () { heading(words.fixes) }
  grid(columns: (auto, 1fr), column-gutter: 10pt, row-gutter: 9pt, ..report.fixes.map(fix => (
    text((better: teal, worse: orange, undecided: grey).at(fix.verdict), fix.label),
    [#fix.what \ #small(fix.text)],
  )).flatten())
}

#let spots = if report.spots.len() > 1 {
  heading(words.spots)
  set text(8.5pt)
  // A long name with no spaces may break anywhere, rather than run into the next column.
  show regex("\S{24,}"): word => word.text.clusters().map(box).join(sym.zws)
  table(
    columns: (1fr,) + (auto,) * 6,
    align: (left,) + (right,) * 6,
    inset: (x: 6pt, y: if report.spots.len() > 20 { 3pt } else { 4.5pt }),
    stroke: none,
    fill: (_, row) => if calc.odd(row) { pale },
    table.header(..report.spots.first().map(small)),
    ..report.spots.slice(1).flatten(),
  )
}

#let details = {
  chart("trend")
  if "hours" in report.charts {
    v(8pt)
    grid(columns: (30fr, 38fr), gutter: 10pt, chart("emotions"), chart("hours"))
  }
}

#let remarks = {
  heading(words.remarks)
  for remark in report.remarks { block(spacing: 7pt, small(remark)) }
}

#let pages = if "ranking" in report.charts {
  (summary + spots, chart("ranking") + details + remarks)
} else if report.spots.len() > 12 and "hours" in report.charts {
  (summary + details, spots + remarks)
} else {
  (summary + spots + details + remarks,)
}
#pages.map(fitted).join(pagebreak())
