"""From presets, files and command-line settings to one validated Config."""
