-- Uses an open spec as a person would, and writes down what Neovim then holds.
local seen = {}

local function until_(condition)
  assert(vim.wait(120000, condition, 20), "Neovim waited in vain")
end

local function go_to(words)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(words) > 0, words)
end

local function use()
  local spec = vim.api.nvim_get_current_buf()
  until_(function() return #vim.diagnostic.get(spec) > 0 end)
  seen.proof = vim.fn.getline(vim.diagnostic.get(spec)[1].lnum + 1)

  go_to("größe <=")
  until_(function() return #(vim.lsp.semantic_tokens.get_at_pos() or {}) > 0 end)
  seen.colour = vim.lsp.semantic_tokens.get_at_pos()[1].type

  vim.cmd("normal K")
  until_(function() return vim.b.lsp_floating_preview ~= nil end)
  seen.hover = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview), 0, -1, true)

  vim.lsp.buf.rename("𠮷")
  until_(function() return vim.bo.modified end)
  vim.lsp.buf.format({ timeout_ms = 60000 })
  vim.cmd.write()

  go_to("within 30")
  vim.lsp.buf.definition()
  until_(function() return vim.api.nvim_get_current_buf() ~= spec end)
  seen.passage = vim.fn.getline("."):sub(vim.fn.col("."))

  vim.cmd("%s/always/never/ | write")
  until_(function()
    return vim.iter(vim.diagnostic.get(spec)):any(function(found) return found.message:find("this quote") end)
  end)
end

local _, failure = pcall(use)
seen.failure = failure
vim.fn.writefile({ vim.json.encode(seen) }, "seen.json")
vim.cmd("qall!")
