# Completion of daybook for fish.
function __daybook_ask
    set -l line (commandline --current-process --cut-at-cursor | string collect)
    command daybook completion fish --line="$line" 2>/dev/null
end

function __daybook_words
    set -l flag (commandline --current-token --cut-at-cursor | string match --regex -- '^--[^=]*=')
    string join -- \n "$flag"(__daybook_ask | string match --invert :files)
end

complete --command daybook --no-files --arguments '(__daybook_words)'
complete --command daybook --force-files --condition '__daybook_ask | string match --quiet :files'
