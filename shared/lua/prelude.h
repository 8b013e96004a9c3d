#pragma once

#include <string_view>

namespace phalanx {

// Replaces what in Lua's libraries depends on addresses, on the clock or on a table's order, and
// what could run for long without executing an instruction.
inline constexpr std::string_view kLuaPrelude = R"lua(
local charge, sorted_keys, seed = ...
local type, error, rawget, getmetatable, select = type, error, rawget, getmetatable, select
local raw_pcall, raw_tostring, raw_setmetatable = pcall, tostring, setmetatable
local pack, unpack, move = table.pack, table.unpack, table.move
local format, gsub, find, rep = string.format, string.gsub, string.find, string.rep

math.randomseed(seed)
math.randomseed, string.dump = nil
dofile, loadfile, load, collectgarbage, xpcall, warn, print = nil

function pairs(t)
  local keys, i = sorted_keys(t), 0
  return function()
    repeat i = i + 1 until keys[i] == nil or rawget(t, keys[i]) ~= nil
    return keys[i], rawget(t, keys[i])
  end
end

function next(t, key)
  local passed = key == nil
  for k, v in pairs(t) do
    if passed then return k, v end
    passed = k == key
  end
end

-- A limit cannot be caught.
local function checked(...) charge(0) return ... end
function pcall(...) return checked(raw_pcall(...)) end

function setmetatable(t, meta)
  if type(meta) == "table" and (rawget(meta, "__gc") ~= nil or rawget(meta, "__mode") ~= nil) then
    error("__gc and __mode are not allowed", 2)
  end
  return raw_setmetatable(t, meta)
end

local function plain(value)
  local kind, meta = type(value), getmetatable(value)
  if kind ~= "table" and kind ~= "function" then return value end
  return type(meta) == "table" and rawget(meta, "__tostring") and value or kind
end
function tostring(value) return raw_tostring(plain(value)) end

function string.format(form, ...)
  if find(gsub(form, "%%%%", ""), "%%[-%d]*p") then error("%p is not allowed", 2) end
  local values = pack(...)
  for i = 1, values.n do values[i] = plain(values[i]) end
  return format(form, unpack(values, 1, values.n))
end

function string.rep(text, n, between)
  charge(n / 64)
  if between or n < 4096 then return rep(text, n, between) end
  return rep(rep(text, 256), n // 256) .. rep(text, n % 256) -- The library copies one at a time.
end
function table.move(t, first, last, ...) charge(last + 0.0 - first) return move(t, first, last, ...) end
for name, arity in pairs({insert = 2, remove = 1}) do
  local raw = table[name]
  table[name] = function(t, ...)
    if select("#", ...) >= arity then charge(#t / 8) end
    return raw(t, ...)
  end
end

-- A pattern may go back over the text once for each repetition in it.
for _, name in ipairs({"find", "match", "gmatch", "gsub"}) do
  local raw = string[name]
  string[name] = function(text, pattern, ...)
    local _, repeats = gsub(gsub(gsub(pattern, "%%.", "x"), "%b[]", "x"), "[-+*]", "")
    local ways = #raw_tostring(text)
    for i = 1, repeats do ways = ways * (#raw_tostring(text) + i) / (i + 1) end
    charge(ways / 256)
    return raw(text, pattern, ...)
  end
end

-- A stable merge: the library's own sort picks its pivots by the clock.
function table.sort(t, less)
  less = less or function(a, b) return a < b end
  local n, width = #t, 1
  while width < n do
    local from = table.move(t, 1, n, 1, {})
    for first = 1, n, 2 * width do
      local a, b = first, first + width
      local middle, last = b, math.min(b + width - 1, n)
      for out = first, last do
        if a < middle and (b > last or not less(from[b], from[a])) then
          t[out], a = from[a], a + 1
        else
          t[out], b = from[b], b + 1
        end
      end
    end
    width = width * 2
  end
end
)lua";

}  // namespace phalanx
