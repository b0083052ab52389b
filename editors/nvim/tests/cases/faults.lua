local editor = require("editor")
local expect = require("expect")
local project = require("project")

local function read_enabled_faults()
  return vim.iter(("\n" .. project.read("faults/FaultSeeds.h")):gmatch("\n#define (%S+)")):totable()
end

return function(test)
  test("a code action toggles a fault on disk, and back", function()
    editor.open("faults/leap.c")
    local before = project.read("faults/FaultSeeds.h")
    editor.apply_action(10, 0, "Toggle fault F_AB_1")
    expect.wait_until({ "F_AB_1" }, read_enabled_faults)
    editor.apply_action(10, 0, "Toggle fault F_AB_1")
    expect.wait_until(before, project.read, "faults/FaultSeeds.h")
  end)

  test("a lens toggles its fault, and follows edits and toggles", function()
    vim.fn.append(6, { "#ifdef F_AB_3", "int x;", "#endif" })
    expect.wait_until("F_AB_1 · order 2 · off · switch on", editor.get_lens, 12)
    vim.cmd("7,9delete")
    expect.wait_until("F_AB_1 · order 1 · off · switch on", editor.get_lens, 9)
    vim.fn.cursor(9, 1)
    vim.lsp.codelens.run()
    expect.wait_until("F_AB_1 · order 1 · on · switch off", editor.get_lens, 9)
    expect.equal(vim.lsp.inlay_hint.is_enabled({ bufnr = 0 }), false)
  end)

  test("the command toggles the fault named, at the cursor, or picked", function()
    expect.equal(editor.get_completions("Faultsmith toggle F_"), { "F_AB_1", "F_AB_2" })
    vim.cmd("Faultsmith toggle F_AB_2")
    expect.wait_until({ "F_AB_2" }, read_enabled_faults)
    expect.wait_until("F_AB_2 · order 2 · on · switch off", editor.get_lens, 20)

    vim.fn.cursor(21, 1)
    vim.cmd("Faultsmith toggle")
    expect.wait_until({}, read_enabled_faults)
    expect.wait_until("F_AB_2 · order 2 · off · switch on", editor.get_lens, 20)

    vim.fn.cursor(1, 1)
    expect.equal(editor.pick("Faultsmith toggle", "F_AB_1"), { "F_AB_1 · off", "F_AB_2 · off" })
    expect.wait_until({ "F_AB_1" }, read_enabled_faults)
    expect.wait_until("F_AB_1 · order 1 · on · switch off", editor.get_lens, 9)
  end)

  test("the quickfix list leads to each block", function()
    vim.cmd("Faultsmith faults")
    expect.equal(vim.fn.getqflist()[1].text, "F_AB_1 · on")
    vim.cmd("cc 2 | cclose")
    expect.equal(vim.fn.getline("."), "#ifndef F_AB_2")
  end)

  test("a fault is written as a copy and as a patch", function()
    vim.cmd("Faultsmith apply F_AB_2")
    expect.wait_until(true, project.exists, "faults.F_AB_2/leap.c")
    vim.cmd("Faultsmith diff F_AB_2")
    expect.wait_until("F_AB_2.patch", editor.get_file_name)
  end)

  test("a header that is on screen shows a toggle", function()
    editor.open("faults/FaultSeeds.h")
    for _, expected in ipairs({ "/* #define F_AB_1 */", "#define F_AB_1", "/* #define F_AB_1 */" }) do
      editor.apply_action(1, 0, "Toggle fault F_AB_1")
      expect.wait_until(expected, vim.fn.getline, 1)
    end
  end)

  test("a hint that duplicates a lens is hidden", function()
    vim.g.faultsmith = { lenses = false }
    editor.open("faults/FaultSeeds.org")
    expect.wait_until({ "F_AB_1 · order 1 · off", "F_AB_2 · order 2 · off" }, editor.get_hints)

    vim.g.faultsmith = nil
    vim.cmd("Faultsmith toggle F_AB_2")
    expect.wait_until({}, editor.get_hints)
    expect.wait_until("F_AB_2 · order 2 · on · switch off", editor.get_lens, 2)
  end)

  test("a new block flags the order numbers in both files", function()
    editor.open("faults/leap.c")
    vim.fn.append(17, { "#ifdef F_AB_3", "    year++;", "#endif" })
    editor.wait_for_diagnostics({ "order-mismatch", "orphaned-fault-block" })

    editor.open("faults/FaultSeeds.org")
    vim.fn.append("$", "F_CD_9 4 leap.c")
    local diagnostics = editor.wait_for_diagnostics({ "order-mismatch", "orphaned-fault-id" })
    expect.equal(editor.get_marked_text(diagnostics["orphaned-fault-id"]), "F_CD_9")
    vim.cmd("Faultsmith fix")
    editor.wait_for_diagnostics({ "orphaned-fault-id" })
  end)

  test("a code action removes a fault, and saves the matrix's columns", function()
    project.run({ "cp", "-R", project.REPOSITORY .. "/examples/faults", project.get_path("fewer") })
    project.write(
      "fewer/fault-matrix",
      "2 listversions\n1 listtests\n-P[1]\nunitest0:\nv1:\n1\nv2:\n0"
    )
    editor.open("fewer/FaultSeeds.org")
    expect.wait_until(true, function()
      return editor.get_lens(1):find("found by 1 of 1") ~= nil
    end)
    editor.apply_action(1, 0, "Remove fault F_AB_1")
    expect.wait_until({ "F_AB_2 1 leap.c" }, vim.fn.getline, 1, "$")
    expect.wait_until(true, project.exists, "fewer/fault-matrix.columns.json")
  end)

  test("a first fault outside any root keeps its server, and a hidden header follows", function()
    local directory = vim.fn.tempname()
    vim.fn.mkdir(directory .. "/versions.seeded/v1", "p")
    local function get_path(name)
      return vim.fn.resolve(directory) .. "/versions.seeded/v1/" .. name
    end
    vim.fn.writefile({ "int a;", "int b;" }, get_path("a.c"))
    vim.cmd.edit(get_path("a.c"))
    expect.wait_until({ "faultsmith" }, editor.get_server_names)
    local servers = #vim.lsp.get_clients()
    vim.cmd.normal("V")
    editor.apply_action(1, 0, "Seed a fault")
    expect.wait_until("s", vim.fn.mode)
    vim.cmd.normal(vim.keycode("<Esc>"))
    editor.wait_for_diagnostics({ "identical-arms" })
    vim.cmd.write()

    vim.cmd.edit(get_path("FaultSeeds.h"))
    expect.wait_until({ "faultsmith" }, editor.get_server_names)
    expect.equal(#vim.lsp.get_clients(), servers)
    vim.cmd.edit(get_path("a.c"))
    vim.cmd("Faultsmith toggle F_XX_1")
    expect.wait_until({ "#define F_XX_1" }, vim.fn.getbufline, get_path("FaultSeeds.h"), 1)
  end)
end
