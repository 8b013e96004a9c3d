-- Raises a wave for red that makes good its losses: each unit's share follows how many of it fell.
function raise_wave(number, at, towards)
  local lost = {swordsman = vars.lost_swordsmen, spearman = vars.lost_spearmen, archer = vars.lost_archers}
  local total = 0
  for unit, count in pairs(lost) do
    lost[unit] = count + 1
    total = total + lost[unit]
  end

  local size = 600 + 200 * number
  local ranks_behind = {swordsman = 0, spearman = 24, archer = 48}
  for unit, count in pairs(lost) do
    battle.spawn {
      team = "red", unit = unit, count = size * count // total, group = "wave", columns = 48,
      player = number % 2 == 1 and "red-1" or "red-2",
      at = {at.x - ranks_behind[unit], at.y + math.random(-8, 8)}, target = towards,
    }
  end
  vars.lost_swordsmen, vars.lost_spearmen, vars.lost_archers = 0, 0, 0
end

-- Marks the heroes who have fallen, as on a tally stick: "I", "II", "III", "IIII", "V".
function tally(kills)
  return ("X"):rep(kills // 10) .. ("V"):rep(kills % 10 // 5) .. ("I"):rep(kills % 5)
end
