-- An in-process mock server that replies with `responses`, a table keyed by method.

---@return function cmd for `vim.lsp.config`
return function(responses)
  responses = vim.tbl_extend("keep", responses, { initialize = { capabilities = {} } })
  return function(dispatchers)
    local is_closing, last_id = false, 0
    local function terminate()
      is_closing = true
      dispatchers.on_exit(0, 0)
    end
    return {
      request = function(method, params, reply)
        local response = responses[method]
        vim.schedule(function()
          reply(nil, vim.is_callable(response) and response(params) or response)
        end)
        last_id = last_id + 1
        return true, last_id
      end,
      notify = function(method)
        if method == "exit" then
          terminate()
        end
        return true
      end,
      is_closing = function()
        return is_closing
      end,
      terminate = terminate,
    }
  end
end
