"""Serves Chinese from `zh-cn/`. The i18n plugin rejects that locale, but works with it once loaded."""


def on_config(config):
    for language in config.plugins["i18n"].config.languages:
        if language.locale == "zh":
            language.locale = "zh-cn"
