-- Sends the subcommands' requests to the server of the current buffer.
local M = {}

local TIMEOUT_MS = 5000

--- Aborts the running subcommand, and shows `message` as an error.
function M.abort(message)
  error({ user_message = message })
end

--- Falls back to any running client in a buffer that has none attached, such as a README.
local function get_client()
  return vim.lsp.get_clients({ name = "faultsmith", bufnr = 0 })[1]
    or vim.lsp.get_clients({ name = "faultsmith" })[1]
    or M.abort("the server is not running; open one of its files, or see :checkhealth faultsmith")
end

function M.get_current_uri()
  return vim.uri_from_bufnr(0)
end

function M.path_to_uri(path)
  return vim.uri_from_fname(vim.fs.normalize(vim.fs.abspath(path), { expand_env = false }))
end

function M.get_encoding()
  return get_client().offset_encoding
end

--- A null is nil in Neovim 0.11, but `vim.NIL`, which is truthy, since 0.12.
local function remove_nulls(value)
  if type(value) == "table" then
    return vim.tbl_map(remove_nulls, value)
  elseif value ~= vim.NIL then
    return value
  end
end

--- Blocks until the response arrives, because command-line completion is synchronous.
function M.request_sync(method, params)
  local response, err = get_client():request_sync(method, params, TIMEOUT_MS, 0)
  if not response or response.err then
    M.abort(response and response.err.message or "the server did not respond: " .. tostring(err))
  end
  return remove_nulls(response.result)
end

--- Returns a function that starts a command, and that still works once a picker has the focus.
function M.create_executor(command)
  local server, buffer = get_client(), vim.api.nvim_get_current_buf()
  return function(arguments)
    local params = { command = "faultsmith." .. command, arguments = { arguments } }
    server:request("workspace/executeCommand", params, function(err)
      if err then
        vim.notify("Faultsmith: " .. err.message, vim.log.levels.ERROR)
      end
    end, buffer)
  end
end

--- Starts a command on the current file.
function M.execute(command, arguments)
  M.create_executor(command)(
    vim.tbl_extend("error", { uri = M.get_current_uri() }, arguments or {})
  )
end

--- Starts a command with the arguments of the choice that the user picks.
---@param choices { label: string, arguments: table }[]
function M.execute_picked(command, prompt, choices)
  local execute = M.create_executor(command)
  local function format_choice(choice)
    return choice.label
  end
  vim.ui.select(choices, { prompt = prompt, format_item = format_choice }, function(choice)
    if choice then
      execute(choice.arguments)
    end
  end)
end

return M
