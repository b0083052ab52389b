local editor = require("editor")
local expect = require("expect")
local project = require("project")

return function(test)
  test("an error after an emoji is marked and shown inline, and a fix repairs it", function()
    project.write(
      "typo.acts",
      "[Parameter]\nOS (enum) : 🐧, macOS\nBrowser (enum) : Edge, Safari"
    )
    editor.open("typo.acts")
    vim.fn.append("$", { "[Constraint]", 'OS != "🐧" || Brwoser = "Edge"' })
    local typo = editor.wait_for_diagnostics({ "undefined-parameter" })["undefined-parameter"]
    expect.equal(editor.get_marked_text(typo), "Brwoser")
    expect.equal(editor.get_inline_message(5), "■ " .. typo.message)

    editor.apply_action(5, typo.col, "Change to `Browser`")
    editor.wait_for_diagnostics({})
    expect.equal(vim.fn.getline(5), 'OS != "🐧" || Browser = "Edge"')
  end)

  test("the user's diagnostic configuration takes precedence", function()
    editor.open("models/checkout.acts")
    local message =
      editor.wait_for_diagnostics({ "non-cnf-constraint" })["non-cnf-constraint"].message
    vim.diagnostic.config({ virtual_text = { prefix = "!" } })
    expect.equal(editor.get_inline_message(15), "! " .. message)
    vim.diagnostic.config({ virtual_text = false, virtual_lines = true })
    expect.equal(editor.get_inline_message(15), "")

    vim.g.faultsmith = { inline_diagnostics = false }
    vim.diagnostic.config({ virtual_lines = false })
    expect.equal(editor.get_inline_message(15), "")
    vim.g.faultsmith = nil
  end)

  test("a model is converted and pinned by command", function()
    vim.cmd("Faultsmith convert cnf")
    editor.wait_for_diagnostics({})
    vim.cmd("Faultsmith pin")
    expect.wait_until("-- dialect: ctlog", vim.fn.getline, 1)
    expect.wait_until("Dialect: ctlog", function()
      return editor.get_lens(1):match("Dialect: %a+")
    end)
  end)

  test("a suite is generated, and opens", function()
    for design, tests in pairs({ [""] = 4, ["base-choice"] = 3 }) do
      local name = "small" .. design
      project.write(name .. ".acts", "[Parameter]\na (int) : 1, 2\nb (int) : 3, 4\n")
      editor.open(name .. ".acts")
      vim.cmd("Faultsmith generate " .. design)
      expect.wait_until(name .. ".tests.csv", editor.get_file_name)
      expect.equal(#vim.split(vim.trim(project.read(name .. ".tests.csv")), "\n"), 1 + tests)
    end
  end)

  test("a model in XML is checked", function()
    local xml = '<System><Parameters/><Constraints><Constraint text="OS"/></Constraints></System>'
    project.write("models/saved.xml", xml)
    editor.open("models/saved.xml")
    local undefined = editor.wait_for_diagnostics({ "undefined-parameter" })["undefined-parameter"]
    expect.equal(editor.get_marked_text(undefined), "OS")
    expect.equal(editor.get_filetype(), "xml")
  end)
end
