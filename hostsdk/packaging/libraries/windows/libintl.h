/* GLib cannot be built without gettext's functions. These translate nothing. */
#pragma once

/* Windows has no such category, so setlocale refuses it. */
#define LC_MESSAGES 1729

char *gettext(const char *text);
char *dgettext(const char *domain, const char *text);
char *dcgettext(const char *domain, const char *text, int category);
char *ngettext(const char *one, const char *many, unsigned long count);
char *dngettext(const char *domain, const char *one, const char *many, unsigned long count);
char *textdomain(const char *domain);
char *bindtextdomain(const char *domain, const char *folder);
char *bind_textdomain_codeset(const char *domain, const char *encoding);
