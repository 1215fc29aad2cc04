-- For `pandoc lua`: strings of many sizes, and then large ones that die and leave spare segments.
local kept = {}
for i = 1, 20000 do kept[i] = pandoc.Str(string.rep("x", 200) .. i) end
for round = 1, 2 do
  local large = {}
  for i = 1, 4 do large[i] = pandoc.Str(string.rep("abcdefgh", 1000000) .. i) end
  large = nil
  collectgarbage()
  for i = 1, 20 * round do
    kept[#kept + 1] = pandoc.read(string.rep("some *words* and `code` " .. i .. "\n\n", 100), "commonmark")
  end
end
io.stdout:write("ready\n")
io.stdout:flush()
os.execute("read line")
