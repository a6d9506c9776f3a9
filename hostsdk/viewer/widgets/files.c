#include "viewer/widgets/files.h"

#include "viewer/state/commands.h"
#include "viewer/state/task.h"
#include "viewer/widgets/parts.h"

#include <string.h>

/* An action that waits for the answers of one or more dialogs. */
typedef struct file_request {
    window *view;
    file_purpose purpose;                         /* of the chooser that is open */
    void (*then)(window *view, const char *path); /* once the edits are safe; may be NULL */
    char *path;
} file_request;

typedef struct chooser_form {
    const char *title;
    const char *accept;
    const char *kinds;
    const char *endings;
} chooser_form;

static const chooser_form forms[] = {
    [FILE_OPEN] = {"Open Character or Recipe", "_Open", "Characters and recipes",
                   "glb gltf vrm fbx dae bvh pmx json"},
    [FILE_CLIPS] = {"Use Clips From", "_Open", "Clips", "glb gltf vrma fbx dae bvh vmd"},
    [FILE_PROP] = {"Add Prop", "_Add", "Models", "glb gltf vrm fbx dae pmx"},
    [FILE_PARTNER] = {"Add Partner", "_Add", "Characters", "glb gltf vrm fbx dae pmx"},
    [FILE_SAVE] = {"Save Recipe", "_Save", "Recipes", "json"},
    [FILE_RIG] = {"Rig Garments", "_Rig", "GLB, glTF, VRM and FBX", "glb gltf vrm fbx"},
    [FILE_BAKE_ALL] = {"Bake All Clips", "_Bake", "GLB, glTF, VRM and FBX", "glb gltf vrm fbx"},
    [FILE_BAKE_CLIP] = {"Bake This Clip", "_Bake", "GLB, glTF, VRM and FBX", "glb gltf vrm fbx"},
    [FILE_EFFECTS] = {"Export Effects", "_Export", "Particle caches",
                      "usda glb gltf ply exr pcache hjson"},
};

static file_request *request_new(window *view, void (*then)(window *, const char *),
                                 const char *path)
{
    file_request *request = g_new(file_request, 1);
    *request = (file_request){view, FILE_SAVE, then, g_strdup(path)};
    return request;
}

static void request_end(file_request *request, bool goes_on)
{
    request->view->is_asking = false;
    if (goes_on && request->then) {
        request->then(request->view, request->path);
    }
    window_wake(request->view);
    g_free(request->path);
    g_free(request);
}

static void keep_edits_safe(file_request *request);

static void rig_now(window *view, const char *path)
{
    task_rig_garments(&view->editor, path);
}

static bool use_file(window *view, file_purpose purpose, const char *path)
{
    editor *state = &view->editor;
    if (purpose == FILE_SAVE) {
        return command_save_recipe(state, path);
    }
    if (purpose == FILE_OPEN) {
        files_open(view, path);
    } else if (purpose == FILE_CLIPS) {
        task_use_clips_from(state, path);
    } else if (purpose == FILE_PROP || purpose == FILE_PARTNER) {
        task_add_prop(state, path, purpose == FILE_PARTNER);
    } else if (purpose == FILE_RIG) {
        keep_edits_safe(request_new(view, rig_now, path));
    } else if (purpose == FILE_EFFECTS) {
        task_export_effects(state, path);
    } else {
        task_export_clips(state, path, purpose == FILE_BAKE_ALL);
    }
    return true;
}

static void on_chosen(GtkFileChooser *chooser, int response, file_request *request)
{
    g_autoptr(GFile) file =
        response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(chooser) : NULL;
    g_autofree char *path = file ? g_file_get_path(file) : NULL;
    g_object_unref(chooser);
    window *view = request->view;
    const file_purpose purpose = request->purpose;
    /* Opening may ask a question of its own, so this one must be over first. */
    request_end(request, path && purpose == FILE_SAVE && use_file(view, purpose, path));
    if (path && purpose != FILE_SAVE) {
        use_file(view, purpose, path);
    }
}

/* Beside the character, in a format that it can be written in, and never over it. */
static char *suggested_path(const editor *state, file_purpose purpose)
{
    const char *recipe = state->document.path;
    const char *model = state->character->path ? state->character->path
                        : recipe               ? recipe
                                               : "flounce";
    g_autofree char *stem =
        g_canonicalize_filename(purpose == FILE_SAVE && recipe ? recipe : model, NULL);
    char *dot = strrchr(strrchr(stem, G_DIR_SEPARATOR), '.');
    g_autofree char *ending = g_ascii_strdown(dot ? dot : "", -1);
    if (dot) {
        *dot = '\0';
    }
    if (purpose == FILE_SAVE || purpose == FILE_EFFECTS) {
        return g_strconcat(stem, purpose == FILE_SAVE ? ".json" : "_effects.usda", NULL);
    }
    const bool is_patched =
        g_strv_contains((const char *[]){".gltf", ".vrm", ".fbx", NULL}, ending);
    return g_strconcat(stem, purpose == FILE_RIG ? "_rigged" : "_baked",
                       is_patched ? ending : ".glb", NULL);
}

static void add_filters(GtkFileChooser *chooser, const chooser_form *form)
{
    g_autoptr(GtkFileFilter) known = g_object_new(GTK_TYPE_FILE_FILTER, "name", form->kinds, NULL);
    g_auto(GStrv) endings = g_strsplit(form->endings, " ", -1);
    for (char **ending = endings; *ending; ending++) {
        gtk_file_filter_add_suffix(known, *ending);
    }
    gtk_file_chooser_add_filter(chooser, known);
    g_autoptr(GtkFileFilter) any = g_object_new(GTK_TYPE_FILE_FILTER, "name", "All files", NULL);
    gtk_file_filter_add_pattern(any, "*");
    gtk_file_chooser_add_filter(chooser, any);
}

static void choose(file_request *request)
{
    const chooser_form *form = &forms[request->purpose];
    const bool writes = request->purpose >= FILE_SAVE;
    GtkFileChooserNative *dialog = gtk_file_chooser_native_new(
        form->title, request->view->frame,
        writes ? GTK_FILE_CHOOSER_ACTION_SAVE : GTK_FILE_CHOOSER_ACTION_OPEN, form->accept, NULL);
    GtkFileChooser *chooser = GTK_FILE_CHOOSER(dialog);
    add_filters(chooser, form);
    g_autofree char *path = suggested_path(&request->view->editor, request->purpose);
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GFile) folder = g_file_get_parent(file);
    gtk_file_chooser_set_current_folder(chooser, folder, NULL);
    if (writes) {
        g_autofree char *name = g_filename_display_basename(path);
        gtk_file_chooser_set_current_name(chooser, name);
    }
    request->view->is_asking = true;
    g_signal_connect(dialog, "response", G_CALLBACK(on_chosen), request);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), true);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog));
}

void files_choose(window *view, file_purpose purpose)
{
    file_request *request = request_new(view, NULL, NULL);
    request->purpose = purpose;
    choose(request);
}

/* If the file could not be read, the user must confirm its name before it is overwritten. */
static void save_and_go_on(file_request *request)
{
    const document *file = &request->view->editor.document;
    if (file->disk_bytes) {
        g_autofree char *path = g_strdup(file->path);
        request_end(request, command_save_recipe(&request->view->editor, path));
    } else {
        choose(request);
    }
}

void files_save(window *view)
{
    save_and_go_on(request_new(view, NULL, NULL));
}

static void on_answer(GtkWindow *dialog, int response, file_request *request)
{
    gtk_window_destroy(dialog);
    if (response == GTK_RESPONSE_ACCEPT) {
        save_and_go_on(request);
    } else {
        request_end(request, response == GTK_RESPONSE_REJECT);
    }
}

static GtkDialog *ask(file_request *request, const char *question, const char *detail)
{
    GtkDialog *dialog = g_object_new(GTK_TYPE_MESSAGE_DIALOG, "transient-for", request->view->frame,
                                     "title", "Flounce", "modal", true, "destroy-with-parent", true,
                                     "text", question, "secondary-text", detail, NULL);
    request->view->is_asking = true;
    g_signal_connect(dialog, "response", G_CALLBACK(on_answer), request);
    window_wake(request->view);
    return dialog;
}

static void keep_edits_safe(file_request *request)
{
    if (!document_is_modified(&request->view->editor.document)) {
        request_end(request, true);
        return;
    }
    GtkDialog *dialog =
        ask(request, "Save the recipe first?", "Its changes are lost unless they are saved.");
    named(gtk_dialog_add_button(dialog, "_Cancel", GTK_RESPONSE_CANCEL), "answer-cancel");
    named(styled(gtk_dialog_add_button(dialog, "_Discard", GTK_RESPONSE_REJECT),
                 "destructive-action"),
          "answer-discard");
    named(gtk_dialog_add_button(dialog, "_Save", GTK_RESPONSE_ACCEPT), "answer-save");
    gtk_dialog_set_default_response(dialog, GTK_RESPONSE_ACCEPT);
    gtk_window_present(GTK_WINDOW(dialog));
}

static void open_now(window *view, const char *path)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    if (g_str_has_suffix(lower, ".json")) {
        command_load_recipe(&view->editor, path);
    } else {
        task_open_character(&view->editor, path);
    }
}

void files_open(window *view, const char *path)
{
    if (!view->is_asking && !task_holds_recipe(&view->editor)) {
        keep_edits_safe(request_new(view, open_now, path));
    }
}

static void close_now(window *view, const char *path G_GNUC_UNUSED)
{
    view->is_closing = true;
}

void files_quit(window *view)
{
    if (!view->is_asking) {
        gtk_widget_grab_focus(view->viewport);
        keep_edits_safe(request_new(view, close_now, NULL));
    }
}

static void reload_now(window *view, const char *path G_GNUC_UNUSED)
{
    command_reload(&view->editor);
}

void files_ask_about_reloading(window *view)
{
    GtkDialog *dialog =
        ask(request_new(view, reload_now, NULL), "The recipe has changed on disk.",
            "It has unsaved changes here too. After reloading, Undo brings them back.");
    named(gtk_dialog_add_button(dialog, "_Keep Mine", GTK_RESPONSE_CANCEL), "answer-keep");
    named(gtk_dialog_add_button(dialog, "_Reload", GTK_RESPONSE_REJECT), "answer-reload");
    gtk_window_present(GTK_WINDOW(dialog));
}
