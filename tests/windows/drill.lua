-- Uses what a C library or its locale could change: how numbers read and print, and how text sorts.
function reinforce()
  print("drill", 0.5, 1e20, 1 << 40, ("%.3e"):format(1234.56), tonumber("2.25"), "Z" < "a", (pcall(error)))
  battle.spawn {team = "red", unit = "archer", count = math.random(5, 50), at = {20, 30}}
end
