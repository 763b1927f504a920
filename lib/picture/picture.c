/* From a page to a PNG or SVG file. */
#include "picture/page.h"

#include <cairo-svg.h>

typedef struct destination {
    emst_job *job;
    const char *path;
    emst_output *output;
    emst_status status; /* the first failure */
} destination;

bool emst_picture_available(void) {
    return true;
}

emst_status emst_picture_check(const char *path, emst_error *error) {
    return emst_output_check(path, NULL, error);
}

static cairo_status_t write_bytes(void *data, const unsigned char *bytes, unsigned size) {
    destination *self = data;
    if (self->status == EMST_OK)
        self->status = emst_job_poll(self->job, 0);
    if (self->status == EMST_OK)
        self->status = emst_output_write(self->output, bytes, size, self->job->error);
    return self->status == EMST_OK ? CAIRO_STATUS_SUCCESS : CAIRO_STATUS_WRITE_ERROR;
}

static void note_cairo_status(destination *self, cairo_status_t status) {
    if (self->status == EMST_OK && status != CAIRO_STATUS_SUCCESS)
        self->status =
            EMST_FAIL(self->job->error,
                      status == CAIRO_STATUS_NO_MEMORY ? EMST_ERROR_MEMORY : EMST_ERROR_FILE,
                      "%s: cannot draw: %s", self->path, cairo_status_to_string(status));
}

static void render(destination *self, emst_page *page) {
    bool is_svg = emst_is_svg_path(self->path);
    cairo_surface_t *surface =
        is_svg ? cairo_svg_surface_create_for_stream(write_bytes, self, page->width, page->height)
               : cairo_image_surface_create(CAIRO_FORMAT_RGB24, page->width, page->height);
    if (is_svg)
        cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
    cairo_t *cairo = cairo_create(surface);
    self->status = emst_page_draw(page, cairo);
    note_cairo_status(self, cairo_status(cairo));
    cairo_destroy(cairo);
    if (self->status == EMST_OK)
        self->status = emst_job_phase(self->job, "write", 1);
    if (self->status == EMST_OK && !is_svg)
        note_cairo_status(self, cairo_surface_write_to_png_stream(surface, write_bytes, self));
    cairo_surface_finish(surface);
    note_cairo_status(self, cairo_surface_status(surface));
    cairo_surface_destroy(surface);
}

static emst_status write_picture(emst_job *job, const char *path, const emst_picture *picture) {
    emst_page page;
    destination self = {.job = job, .path = path};
    EMST_TRY(emst_page_lay_out(job, picture, &page));
    EMST_TRY(emst_output_open(path, &self.output, job->error));
    render(&self, &page);
    if (self.status == EMST_OK)
        return emst_output_commit(self.output, job->error);
    emst_output_discard(self.output);
    return self.status;
}

emst_status emst_picture_write(const char *path, const emst_picture *picture, emst_error *error) {
    emst_options options = {.size = sizeof options, .threads = 1, .progress = picture->progress};
    emst_job job;
    EMST_TRY(emst_job_begin(&job, &options, error));
    return emst_job_end(&job, write_picture(&job, path, picture));
}
