local editor = require("editor")
local expect = require("expect")
local project = require("project")

return function(test)
  test("the command builds a matrix, whose labels are named", function()
    project.write("faults/universe", "2000 2")
    local settings = "[matrix]\nbuild = 'cc -o leap leap.c'\nprogram = 'leap'\ncache = '../cache'"
    project.write("faults/faultsmith.toml", settings)
    editor.open("faults/leap.c")
    vim.cmd("Faultsmith matrix")
    expect.wait_until("fault-matrix", editor.get_file_name)
    expect.wait_until({ "2000 2", "F_AB_1", "F_AB_2" }, editor.get_hints)
  end)

  test("one fault is rerun with a new test, and its lens follows", function()
    editor.open("faults/leap.c")
    expect.wait_until(
      "F_AB_2 · order 2 · off · found by 0 of 1 test · switch on",
      editor.get_lens,
      20
    )
    project.write("faults/universe", "2000 2\n2023 7")
    vim.cmd("Faultsmith matrix F_AB_2")
    expect.wait_until("fault-matrix.partial", editor.get_file_name)
    editor.open("faults/leap.c")
    expect.wait_until(
      "F_AB_2 · order 2 · off · found by 1 of 2 tests · switch on",
      editor.get_lens,
      20
    )
  end)
end
