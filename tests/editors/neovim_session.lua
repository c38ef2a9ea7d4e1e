-- Edits, saves and applies the quick fix as a user would, and prints what Neovim showed as JSON.

vim.lsp.config("scip_fresh", { capabilities = { general = { positionEncodings = { arg[1] } } } })

local function await(what, condition)
  assert(vim.wait(60000, condition, 10), "timed out waiting for " .. what)
end

local function await_status(text)
  await(text, function()
    return vim.api.nvim_eval_statusline(vim.o.statusline, {}).str:find(text, 1, true) ~= nil
  end)
end

-- Returns the code of each diagnostic in the current buffer, with the line and text that it marks.
local function await_diagnostics()
  await("diagnostics", function() return #vim.diagnostic.get(0) > 0 end)
  return vim.tbl_map(function(d)
    local text = vim.api.nvim_buf_get_text(0, d.lnum, d.col, d.end_lnum, d.end_col, {})
    return { d.code, d.lnum, table.concat(text, "\n") }
  end, vim.diagnostic.get(0))
end

local seen = {}

vim.cmd.edit("src/cart.ts")
await_status("SCIP: fresh")
local client = vim.lsp.get_clients({ name = "scip_fresh" })[1]
seen.encoding = client.offset_encoding

vim.api.nvim_buf_set_lines(0, 0, 0, true, { "// 🛒 für alle" })
vim.cmd("silent write")
await_status("SCIP: stale (1)")
seen.edited = await_diagnostics()

vim.cmd.edit("src/wide.ts")
seen.referring = await_diagnostics()

vim.cmd.edit("src/cart.ts")
vim.api.nvim_win_set_cursor(0, { 1, 0 })
vim.ui.select = function(items, _, choose)
  seen.fixes = vim.tbl_map(function(item) return item.action.title end, items)
  choose(items[1])
end
vim.lsp.buf.code_action()
await_status("SCIP: fresh")
await("no diagnostics", function() return #vim.diagnostic.get() == 0 end)

client:stop()
await("an empty status", function() return ScipStatus() == "" end)
io.stdout:write(vim.json.encode(seen))
