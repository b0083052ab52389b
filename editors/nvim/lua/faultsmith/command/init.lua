-- Runs and completes `:Faultsmith`.
local server = require("faultsmith.command.server")
local subcommands = require("faultsmith.command.subcommands")

local M = {}

local function list_names()
  local all = vim.tbl_keys(subcommands)
  table.sort(all)
  return all
end

local function dispatch(call, name, ...)
  local subcommand = subcommands[name]
    or server.abort("give one of " .. table.concat(list_names(), ", "))
  local argument_count = select("#", ...)
  if argument_count > #(subcommand.parameters or {}) then
    server.abort(("too many arguments; see :help :Faultsmith-%s"):format(name))
  elseif argument_count == 0 and subcommand.required_argument then
    server.abort(("`%s` needs %s"):format(name, subcommand.required_argument))
  elseif call.range > 0 and not subcommand.takes_range then
    server.abort(("`%s` takes no range"):format(name))
  end
  if subcommand.takes_range then
    subcommand.run(call.line1, call.line2, ...)
  else
    subcommand.run(...)
  end
end

---@param call table the argument of a user command's callback; see `nvim_create_user_command`
function M.run(call)
  local succeeded, err = pcall(dispatch, call, unpack(call.fargs))
  if type(err) == "table" then
    vim.notify("Faultsmith: " .. err.user_message, vim.log.levels.ERROR)
  elseif not succeeded then
    error(err, 0)
  end
end

local function list_candidates(line)
  -- The appended letter makes the argument being completed non-empty, so that it is counted.
  local arguments = vim.api.nvim_parse_cmd(line .. "x", {}).args
  if #arguments == 1 then
    return list_names()
  end
  local parameter = vim.tbl_get(subcommands, arguments[1], "parameters", #arguments - 1)
  return parameter and parameter(unpack(arguments, 2, #arguments - 1)) or {}
end

function M.complete(lead, line)
  local succeeded, candidates = pcall(list_candidates, line)
  local matches, seen = {}, {}
  for _, candidate in ipairs(succeeded and candidates or {}) do
    local word = vim.fn.escape(candidate, " \t\\")
    if vim.startswith(word, lead) and not seen[word] then
      seen[word] = true
      table.insert(matches, word)
    end
  end
  return matches
end

return M
