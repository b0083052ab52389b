-- `:Faultsmith derive [METHOD [TAIL]]`
local server = require("faultsmith.command.server")

--- Returns every method for the machine alone, and for each tail machine that fits.
local function list_choices()
  local uri, choices = server.get_current_uri(), {}
  for _, derivation in ipairs(server.request_sync("faultsmith/derivations", { uri = uri })) do
    for _, method in ipairs(derivation.methods) do
      table.insert(choices, {
        label = derivation.context and method.title .. " · " .. derivation.title or method.title,
        arguments = { uri = uri, method = method.method, context = derivation.context },
      })
    end
  end
  return choices
end

local function list_methods()
  return vim.tbl_map(function(choice)
    return choice.arguments.method
  end, list_choices())
end

local function list_tails(method)
  local paths = {}
  for _, choice in ipairs(list_choices()) do
    if choice.arguments.context and choice.arguments.method == method then
      table.insert(paths, vim.fn.fnamemodify(vim.uri_to_fname(choice.arguments.context), ":."))
    end
  end
  return paths
end

local function run(method, tail)
  if method then
    return server.execute(
      "deriveTests",
      { method = method, context = tail and server.path_to_uri(tail) }
    )
  end
  local choices = list_choices()
  if #choices == 0 then
    server.abort("this file is not a state machine")
  end
  server.execute_picked("deriveTests", "Derive tests", choices)
end

return { parameters = { list_methods, list_tails }, run = run }
