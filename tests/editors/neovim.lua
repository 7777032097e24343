-- Runs the set-up from docs/editors.md in headless Neovim, and waits for a finding that crosses files.
-- Start it in the repository's root with suspendlint on the PATH: nvim --clean --headless -l tests/editors/neovim.lua

local manual = table.concat(vim.fn.readfile('docs/editors.md'), '\n')
assert(load(manual:match('```lua\n(.-)```')))()

local project = vim.fn.tempname()
vim.system({ 'cp', '-R', 'editors/vscode/test/project', project }):wait()

local function open(name)
  vim.cmd.edit(project .. '/src/main/kotlin/' .. name)
  return vim.api.nvim_get_current_buf()
end

local function blocking_call(buffer)
  return vim.iter(vim.diagnostic.get(buffer)):find(function(it) return it.code == 'blocking-call-in-suspend' end)
end

local caller = open('Profiles.kt')
assert(vim.wait(30000, function() return blocking_call(caller) ~= nil end), 'no finding appeared')
local finding = blocking_call(caller)
assert(finding.lnum == 10 and finding.col == 20, vim.inspect(finding))

local helper = open('Disk.kt')
vim.api.nvim_buf_set_lines(helper, 7, 8, true, { '    private fun read(name: String) = name' })
assert(vim.wait(30000, function() return blocking_call(caller) == nil end), 'an unsaved edit did not reach the caller')

print('Neovim gets diagnostics\n')
