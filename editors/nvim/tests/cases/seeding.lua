-- Each test types into a Neovim with default settings, in a directory with one source file.
local expect = require("expect")
local project = require("project")
local terminal = require("terminal")

local C_PROGRAM = {
  "#include <stdio.h>",
  "int main(void) {",
  "    int answer = 42; /* é🐧 */",
  '    printf("%d\\n", answer);',
  "    return 0;",
  "}",
}
local FAULTY = "int answer = 41;"

local directory

local function start(file, lines)
  directory = vim.fn.tempname()
  vim.fn.mkdir(directory)
  vim.fn.writefile(lines, vim.fs.joinpath(directory, file))
  terminal.start(directory, file)
  terminal.wait_for_server()
end

local function list_files()
  return vim.fn.readdir(directory)
end

local function read_lines(file, first, last)
  return vim.list_slice(vim.fn.readfile(vim.fs.joinpath(directory, file)), first, last)
end

local function compile_and_run()
  return project.run({ "sh", "-c", "cc -o program main.c && ./program" }, { cwd = directory })
end

local function replace_faulty_arm()
  terminal.wait_for_text("-- SELECT --")
  terminal.type(FAULTY .. "<Esc>:write<CR>")
end

return function(test)
  test("a fault is seeded, edited, checked, toggled and compiled", function()
    start("main.c", C_PROGRAM)
    terminal.type("3GV")
    terminal.apply_action("Seed a fault")
    replace_faulty_arm()
    local block = { "#ifdef F_XX_1", "    " .. FAULTY, "#else", C_PROGRAM[3], "#endif" }
    expect.wait_until(block, read_lines, "main.c", 4, 8)
    expect.equal(compile_and_run(), "42\n")

    terminal.type(":edit FaultSeeds.org<CR>")
    terminal.wait_for_text("F_XX_1 1 main.c")
    terminal.type("0wr7")
    terminal.wait_for_pattern("E +F_XX_1 7 main%.c[^\n]*■ `F_XX_1` is the 1st")

    terminal.type("u:edit main.c<CR>4G")
    terminal.apply_action("Toggle fault F_XX_1")
    expect.wait_until({ "#define F_XX_1" }, read_lines, "FaultSeeds.h")
    expect.equal(compile_and_run(), "41\n")
  end)

  test("the command seeds the cursor's line, and undo deletes the new lists", function()
    start("main.c", C_PROGRAM)
    terminal.type("3G:Faultsmith seed<CR>")
    terminal.wait_for_text("-- SELECT --")
    expect.equal(list_files(), { "FaultSeeds.h", "FaultSeeds.org", "main.c" })
    terminal.type("<Esc>")
    -- This diagnostic shows that the server has received the seeded text.
    terminal.wait_for_text("■ `F_XX_1` changes")
    terminal.type("u")
    expect.wait_until({ "main.c" }, list_files)
    terminal.type("<C-r>")
    expect.wait_until({ "FaultSeeds.h", "FaultSeeds.org", "main.c" }, list_files)
  end)

  for _, selection in ipairs({ "inclusive", "exclusive" }) do
    test(("the command seeds a range, with selection=%s"):format(selection), function()
      start("main.c", C_PROGRAM)
      terminal.type((":set selection=%s<CR>:3,4Faultsmith seed<CR>"):format(selection))
      replace_faulty_arm()
      local arms = { "    " .. FAULTY, "#else", C_PROGRAM[3], C_PROGRAM[4], "#endif" }
      expect.wait_until(arms, read_lines, "main.c", 5, 9)
    end)
  end

  test("seeding in Java opens the copy at the faulty arm", function()
    local java = { "public class A {", "    int answer = 42;", "}" }
    start("A.java", java)
    terminal.type("2GV")
    terminal.apply_action("Seed a fault")
    replace_faulty_arm()
    expect.wait_until({ "    " .. FAULTY, "#else", java[2], "#endif" }, read_lines, "A.cpp", 4, 7)
    expect.equal(read_lines("A.java"), java)
  end)
end
