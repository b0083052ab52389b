local editor = require("editor")
local expect = require("expect")
local project = require("project")

local function seed_copy(directory, initials)
  project.run({ "cp", "-R", project.get_path("seeding/v1"), project.get_path(directory) })
  local file = project.get_path(directory .. "/fare.c")
  project.run({ "faultsmith", "fault", "seed", file .. ":8", "--initials", initials })
end

return function(test)
  project.write("faultsmith.toml", 'since = "seeding/v0"')
  seed_copy("seeding/mine", "AA")
  seed_copy("seeding/their copy", "BB")

  test("outside a version, the faults of all are offered", function()
    editor.open("models/checkout.acts")
    local all = { "F_AB_1", "F_AB_2", "F_AA_1", "F_BB_1" }
    expect.wait_until(all, editor.get_completions, "Faultsmith toggle ")
    expect.equal(editor.pick("Faultsmith toggle", "none")[3], "F_AA_1 · off · seeding/mine")
  end)

  test("a copy with a space in its name is completed and joined", function()
    editor.open("seeding/mine/fare.c")
    expect.equal(editor.get_completions("Faultsmith toggle "), { "F_AA_1" })
    expect.equal(
      editor.get_completions([[Faultsmith join seeding/their\ c]]),
      { [[seeding/their\ copy]] }
    )
    vim.cmd([[Faultsmith join seeding/their\ copy]])
    expect.wait_until(true, project.exists, "seeding/mine.joined/FaultSeeds.h")
  end)

  test("the changes since the previous version open", function()
    vim.cmd("Faultsmith changes")
    expect.wait_until("changes.txt", editor.get_file_name)
  end)
end
