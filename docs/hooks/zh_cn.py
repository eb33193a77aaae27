"""What the i18n plugin does not do for the Chinese pages."""

from pathlib import Path

from mkdocs.plugins import CombinedEvent, event_priority
from mkdocs.utils import write_file


def _rename_locale(config):
    """Serves Chinese from `zh-cn/`. The plugin rejects that locale, but works with it once loaded."""
    for language in config.plugins["i18n"].config.languages:
        if language.locale == "zh":
            language.locale = "zh-cn"


@event_priority(-105)  # after the plugin has chosen the language
def _translate_permalinks(config):
    config.mdx_configs["toc"]["permalink_title"] = "永久链接" if _is_chinese(config) else "Permanent link"


on_config = CombinedEvent(_rename_locale, _translate_permalinks)


def on_template_context(context, template_name, config):
    """The 404 page's switcher would lead to whichever page was built last."""
    config.extra.alternate = config.extra["alternate"]  # the plugin sets the attribute for each page


def on_post_template(output, template_name, config):
    """The Chinese 404 page would replace the English one."""
    if template_name == "404.html" and _is_chinese(config):
        write_file(output.encode(), str(Path(config.site_dir, "zh-cn", template_name)))
        return ""
    return output


def _is_chinese(config):
    return config.plugins["i18n"].current_language == "zh-cn"
