#include "viewer/widgets/panes.h"

/* The bytes of style.css. */
static const unsigned char style_sheet[] = {
#include "style_sheet.inc"
};

void style_install(void)
{
    g_object_set(gtk_settings_get_default(), "gtk-application-prefer-dark-theme", true,
                 "gtk-enable-animations", false, NULL);
    g_autoptr(GtkCssProvider) provider = gtk_css_provider_new();
    gtk_css_provider_load_from_data(provider, (const char *)style_sheet, sizeof style_sheet);
    gtk_style_context_add_provider_for_display(gdk_display_get_default(),
                                               GTK_STYLE_PROVIDER(provider),
                                               GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
}
