local editor = require("editor")
local expect = require("expect")
local project = require("project")
local mock_server = require("mock_server")

local function get_captures_at(line, column)
  vim.treesitter.get_parser(0):parse()
  return vim.tbl_map(function(capture)
    return capture.capture
  end, vim.treesitter.get_captures_at_pos(0, line - 1, column))
end

return function(test)
  local model = project.read("models/checkout.acts")

  test("each language is highlighted, whatever a user has under its name", function()
    project.write("user/parser/acts.so", "another language's parser")
    project.write("user/queries/acts/highlights.scm", "(another_node) @error")
    vim.opt.runtimepath:prepend(vim.fn.escape(project.get_path("user"), "[]"))
    project.write("v0.universe.txt", "-P[-n 1]")
    project.write("fault-matrix.v0.universe", "\t2\tlistversions")

    for file, expected in pairs({
      ["models/checkout.acts"] = { "acts", 0, "comment" },
      ["machines/turnstile.kiss2"] = { "kiss2", 0, "comment" },
      ["faults/FaultSeeds.org"] = { "faultseeds", 0, "function.macro" },
      ["v0.universe.txt"] = { "universe", 0, "keyword" },
      ["fault-matrix.v0.universe"] = { "faultmatrix", 3, "keyword" },
    }) do
      local filetype, column, capture = unpack(expected)
      editor.open(file)
      expect.equal({ editor.get_filetype(), get_captures_at(1, column) }, { filetype, { capture } })
    end
  end)

  test("lines are commented in the language's own way", function()
    for file, commented in pairs({
      ["models/checkout.acts"] = "-- [System]",
      ["machines/turnstile.kiss2"] = "# .i 2",
      ["faults/FaultSeeds.org"] = "# F_AB_2 2 leap.c",
    }) do
      editor.open(file)
      vim.cmd.normal("2Ggcc")
      expect.equal(vim.fn.getline(2), commented)
      vim.cmd.undo()
    end
  end)

  test("a model is recognised under any name", function()
    for _, file in ipairs({ "model.txt", "model", "shop.model" }) do
      project.write(file, model)
      editor.open(file)
      expect.wait_until("acts", editor.get_filetype)
      editor.wait_for_diagnostics({ "non-cnf-constraint" })
      expect.equal(get_captures_at(2, 0), { "keyword" })
      expect.equal(vim.lsp.inlay_hint.is_enabled({ bufnr = 0 }), true)
    end
  end)

  test("text becomes a model when it is saved as one, and stays one when it is reloaded", function()
    project.write("notes.txt", "Some notes")
    editor.open("notes.txt")
    expect.equal(editor.get_filetype(), "text")
    vim.fn.setline(1, vim.split(model, "\n"))
    vim.cmd.write()
    expect.wait_until("acts", editor.get_filetype)

    vim.cmd.edit()
    expect.wait_until("acts", editor.get_filetype)
    project.write("notes.txt", "-- Changed elsewhere\n" .. model)
    vim.cmd.checktime()
    expect.wait_until("-- Changed elsewhere", vim.fn.getline, 1)
    expect.wait_until("acts", editor.get_filetype)
  end)

  test("the server attaches to C++ under each of its extensions", function()
    for _, extension in ipairs({ "hh", "hxx", "h++", "c++", "inl", "ipp", "tpp", "tcc" }) do
      project.write("source." .. extension, "#ifdef F_AB_1\nint a;\n#endif")
      editor.open("source." .. extension)
      expect.equal(editor.get_server_names(), { "faultsmith" })
    end
    -- The `tpp` syntax script of Neovim 0.11 raises E184 by itself.
    vim.v.errmsg = vim.v.errmsg:gsub("^E184:.*", "")
  end)

  test("a modeline takes precedence", function()
    vim.o.modeline = true
    project.write("chosen.txt", model .. "\n-- vim: filetype=conf")
    editor.open("chosen.txt")
    editor.wait_for_diagnostics({ "non-cnf-constraint" })
    local client = vim.lsp.get_clients({ bufnr = 0 })[1]
    local response = client:request_sync("faultsmith/language", { uri = vim.uri_from_bufnr(0) })
    expect.equal({ response.result, editor.get_filetype() }, { "acts", "conf" })
  end)

  test("Java that is kept as .cpp is Java, and clangd leaves it", function()
    vim.lsp.config("clangd", { cmd = mock_server({}), filetypes = { "c", "cpp" } })
    vim.lsp.enable("clangd")
    editor.open("faults/leap.c")
    expect.wait_until({ "clangd", "faultsmith" }, editor.get_server_names)

    project.write("java/A.java", "public class A {\n  int size = 1;\n}")
    project.run({ "faultsmith", "fault", "seed", project.get_path("java/A.java:2") })
    editor.open("java/A.cpp")
    expect.wait_until("java", editor.get_filetype)
    expect.wait_until({ "faultsmith" }, editor.get_server_names)
  end)
end
