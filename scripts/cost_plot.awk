# Draws lines of "SCENARIO AGENTS NANOSECONDS" as an SVG plot, with agents on a logarithmic scale.
function x(agents) { return 70 + 240 * log(agents / 10000) / log(10) }
function y(ns) { return 270 - 230 * ns / top }
function text(left, base, anchor, words, colour) {
  printf "<text x=\"%.0f\" y=\"%.0f\" text-anchor=\"%s\" fill=\"%s\">%s</text>\n", left, base, anchor, colour, words
}

{
  name[NR] = $1; agents[NR] = $2; cost[NR] = $3
  while (top < $3) top += 50
}

END {
  print "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 620 320\" font-family=\"sans-serif\" font-size=\"13\">"
  print "<rect width=\"620\" height=\"320\" fill=\"#fff\"/>"
  text(70, 22, "start", "Nanoseconds per living agent per tick, on one thread", "#222")
  text(310, 312, "middle", "Agents", "#555")
  for (ns = 0; ns <= top; ns += 50) {
    printf "<path d=\"M70 %.0fH550\" stroke=\"#ddd\"/>\n", y(ns)
    text(60, y(ns) + 4, "end", ns, "#555")
  }
  for (i = 1; i <= NR; i++) {
    colour = name[i] == name[1] ? "#c0392b" : "#2166ac"
    if (name[i] == name[1]) text(x(agents[i]), 290, "middle", agents[i], "#555")
    printf "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\" fill=\"%s\"/>\n", x(agents[i]), y(cost[i]), colour
    if (name[i + 1] != name[i]) text(x(agents[i]) + 10, y(cost[i]) + 4, "start", name[i], colour)
    else printf "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"%s\" stroke-width=\"2\"/>\n", x(agents[i]), y(cost[i]), x(agents[i + 1]), y(cost[i + 1]), colour
  }
  print "</svg>"
}
