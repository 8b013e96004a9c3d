local function form(size)
  return size // 2 + math.random(0, 2)
end

function split(size)
  local count = form(size)
  battle.spawn("blue", "spearman", count, {60, math.random(10, 40)}, "merge")
  vars.morale = vars.morale + count
  return count
end

function stance(morale)
  return morale > 80 and "steady" or "wavering"
end
