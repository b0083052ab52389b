base: lua51
globals:
  vim:
    any: true
  # Lua throws any value, but selene's own definition takes only a string.
  error:
    args:
      - type: any
      - type: number
        required: false
