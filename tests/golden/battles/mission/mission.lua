function raise(count)
  battle.spawn("blue", "spearman", count, {50, math.random(5, 35)}, "late")
  vars.hurt_so_far = vars.hurt_so_far // 2
  return "Raised " .. count
end
