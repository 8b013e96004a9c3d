#include "server/status_page.h"

namespace phalanx {

constinit const std::string_view kStatusPage = R"html(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; connect-src 'self'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>Phalanx server</title>
<style>
  body { font: 15px system-ui, sans-serif; background: #14181d; color: #dde3ea; margin: 2em auto; max-width: 60em; padding: 0 1em }
  h1 { font-size: 1.4em } h1 span { color: #8bd17c; font-weight: normal; margin-left: .5em }
  dl { display: flex; flex-wrap: wrap; gap: .6em } dl div { background: #1f262e; border-radius: 6px; padding: .6em 1em }
  dt { color: #8d9aa8; font-size: .85em } dd { margin: 0; font-size: 1.25em; font-variant-numeric: tabular-nums }
  canvas { display: block; width: 100%; max-height: 70vh; object-fit: contain; image-rendering: pixelated }
  #teams span { margin-right: 1.5em } [hidden] { display: none }
</style>
<h1>Phalanx server<span id="phase"></span></h1>
<dl id="figures"></dl>
<p id="result"></p>
<p id="teams"></p>
<canvas id="map" hidden></canvas>
<p id="login" hidden><label>The live map needs the admin token: <input id="token" type="password" size="46"></label></p>
<script>
const $ = id => document.getElementById(id);
const make = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });
const named = { red: 2, blue: 215, green: 125, yellow: 52 };
const colour = (teams, i, light) => `hsl(${named[teams[i].name] ?? (30 + i * 137) % 360} 75% ${light}%)`;

async function get(path) {
  const token = $('token').value.replace(/[^\w+/=]/g, '');
  const response = await fetch(path, { headers: token ? { Authorization: 'Bearer ' + token } : {} });
  return response.ok ? response.json() : null;
}

function draw({ columns, rows, cells, teams }) {
  const pen = Object.assign($('map'), { width: columns, height: rows }).getContext('2d');
  [...cells].forEach((cell, i) => {
    const team = cell.toLowerCase().charCodeAt(0) - 97;
    pen.fillStyle = cell == '.' ? '#26331f' : cell == '#' ? '#8a8f94' : colour(teams, team, cell < 'a' ? 60 : 38);
    pen.fillRect(i % columns, Math.floor(i / columns), 1, 1);
  });
  $('teams').replaceChildren(...teams.map((team, i) => {
    const label = make('span', `${team.name}: ${team.alive.toLocaleString()} alive`);
    label.style.color = colour(teams, i, 68);
    return label;
  }));
}

async function refresh() {
  try {
    const { phase, draining, ...figures } = await get('v1/status');
    $('phase').textContent = phase + (draining ? ', draining' : '');
    $('figures').replaceChildren(...Object.entries(figures).map(([name, value]) => {
      const box = make('div', '');
      box.append(make('dt', name.replace('_', ' ')), make('dd', value?.toLocaleString() ?? 'none'));
      return box;
    }));
    const admin = 'hash' in figures;
    const map = admin && phase != 'idle' ? await get('v1/map') : null;
    const result = phase == 'ended' ? await get('v1/result') : null;
    $('login').hidden = admin;
    $('map').hidden = $('teams').hidden = !map;
    $('result').textContent = result ? `${result.winner ?? 'Nobody'} won (${result.reason.replace('_', ' ')}).` : '';
    if (map) draw(map);
  } catch {
    $('phase').textContent = 'not answering';
  }
  setTimeout(refresh, 1000);
}
refresh();
</script>
</html>
)html";

}  // namespace phalanx
