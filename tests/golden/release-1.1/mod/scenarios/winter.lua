function forage(size)
  local found = size // 2 + math.random(0, 2)
  vars.supplies = vars.supplies + found
  return found
end
