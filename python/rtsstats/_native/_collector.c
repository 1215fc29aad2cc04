/* SPDX-License-Identifier: BSD-3-Clause */

/*
 * The module rtsstats._native._collector: an entry of gc.callbacks that feeds a recorder.
 *
 * It is in C because a callback in Python would swallow a Ctrl-C that arrived during the GC, and a
 * call through cffi would give up the GIL at every GC and time the wait as part of the pause.
 * Nothing here lets go of the GIL, which therefore guards the state. In free-threaded CPython, a
 * critical section on the list of callbacks takes its place.
 */
#include <Python.h>

#include <rtsstats/record.h>

enum {
    OLDEST_GENERATION = 2
};

static PyObject *gc_module;
static PyObject *callbacks; /* The list that CPython calls, even if gc.callbacks is rebound. */
static PyObject *callback;
static rtss_recorder *recorder;
static uint64_t recorded_gcs;

/* The Py_RETURN_NONE of 3.12's headers takes no reference, which the older Pythons need. */
static PyObject *none(void)
{
    return Py_NewRef(Py_None);
}

/* The counts of gc.get_stats(). -1 with an exception set on failure. */
static int count_gcs(uint64_t *gcs, uint64_t *major_gcs)
{
#ifdef Py_GIL_DISABLED
    /* Here an allocation starts no collection, and other threads would see the GC turned off. */
    PyObject *generations = PyObject_CallMethod(gc_module, "get_stats", NULL);
#else
    /* The list that holds the counts must not set off a collection that they lack. */
    int was_enabled = PyGC_Disable();
    PyObject *generations = PyObject_CallMethod(gc_module, "get_stats", NULL);
    if (was_enabled)
        PyGC_Enable();
#endif
    if (!generations)
        return -1;

    *gcs = *major_gcs = 0;
    for (Py_ssize_t i = 0; i <= OLDEST_GENERATION && !PyErr_Occurred(); i++) {
        PyObject *generation = PyList_GetItem(generations, i);
        PyObject *count = generation ? PyMapping_GetItemString(generation, "collections") : NULL;
        *major_gcs = count ? PyLong_AsUnsignedLongLong(count) : 0;
        *gcs += *major_gcs;
        Py_XDECREF(count);
    }
    Py_DECREF(generations);
    return PyErr_Occurred() ? -1 : 0;
}

static int record_stop(uint64_t generation)
{
    rtss_gc_details gc = {0};
    RTSS_GC_SET(&gc, gen, generation);
    RTSS_GC_SET(&gc, major, generation == OLDEST_GENERATION);
    RTSS_GC_SET(&gc, threads, 1);
    if (rtss_record_gc_end(recorder, &gc) == RTSS_OK) {
        recorded_gcs++;
        return 0;
    }

    /* It began before the recorder did, so its times are unknown, and it may be counted already. */
    uint64_t gcs;
    uint64_t major_gcs;
    if (count_gcs(&gcs, &major_gcs) < 0)
        return -1;
    if (gcs > recorded_gcs && rtss_record_gc(recorder, &gc) == RTSS_OK)
        recorded_gcs++;
    return 0;
}

static PyObject *on_gc(PyObject *Py_UNUSED(self), PyObject *arguments)
{
    PyObject *phase;
    PyObject *info;
    if (!PyArg_ParseTuple(arguments, "UO", &phase, &info))
        return NULL;
    if (PyUnicode_CompareWithASCIIString(phase, "start") == 0) {
        rtss_record_gc_start(recorder);
        return none();
    }

    PyObject *item = PyMapping_GetItemString(info, "generation");
    if (!item)
        return NULL;
    uint64_t generation = PyLong_AsUnsignedLongLong(item);
    Py_DECREF(item);
    return PyErr_Occurred() || record_stop(generation) < 0 ? NULL : none();
}

/* None, or the status and the message. */
static PyObject *outcome(const rtss_error *error)
{
    if (error->status == RTSS_OK)
        return none();
    return Py_BuildValue("iiy", (int)error->status, (int)error->os_error, error->message);
}

/* The callback's index, or -1. Comparing for equality could run other callbacks' code. */
static Py_ssize_t find_callback(void)
{
    Py_ssize_t index = PyList_Size(callbacks) - 1;
    while (index >= 0 && PyList_GetItem(callbacks, index) != callback)
        index--;
    return index;
}

static void end_recorder(void)
{
    rtss_recorder_destroy(recorder);
    recorder = NULL;
}

static PyObject *start(PyObject *Py_UNUSED(self), PyObject *arguments)
{
    rtss_error error = RTSS_ERROR_INIT;
    rtss_recorder_options options = RTSS_RECORDER_OPTIONS_INIT;
    options.flags = RTSS_RECORDER_TIMING;
    if (!PyArg_ParseTuple(arguments, "s", &options.version))
        return NULL;
    if (find_callback() >= 0)
        return outcome(&error);

    /* If the program has cleared gc.callbacks, there is a recorder whose counts are behind. */
    end_recorder();
    if (count_gcs(&options.prior_gcs, &options.prior_major_gcs) < 0)
        return NULL;
    recorded_gcs = options.prior_gcs;
    if (rtss_recorder_create("cpython", &options, &recorder, &error) == RTSS_OK &&
        PyList_Append(callbacks, callback) < 0) {
        end_recorder();
        return NULL;
    }
    return outcome(&error);
}

static PyObject *export(PyObject *Py_UNUSED(self), PyObject *Py_UNUSED(arguments))
{
    rtss_error error = RTSS_ERROR_INIT;
    rtss_recorder_export(recorder, &error);
    return outcome(&error);
}

static PyObject *set_user_counter(PyObject *Py_UNUSED(self), PyObject *arguments)
{
    int index;
    long long value;
    if (!PyArg_ParseTuple(arguments, "iL", &index, &value))
        return NULL;
    rtss_record_set(recorder, RTSS_USER_COUNTER(index), value);
    return none();
}

static PyObject *update(PyObject *Py_UNUSED(self), PyObject *Py_UNUSED(arguments))
{
    rtss_record_update(recorder, -1);
    return none();
}

static PyObject *stop(PyObject *Py_UNUSED(self), PyObject *Py_UNUSED(arguments))
{
    end_recorder();
    Py_ssize_t index = find_callback();
    return index >= 0 && PySequence_DelItem(callbacks, index) < 0 ? NULL : none();
}

static PyObject *call_guarded(PyCFunction function, PyObject *self, PyObject *arguments)
{
#ifdef Py_GIL_DISABLED
    PyObject *result;
    Py_BEGIN_CRITICAL_SECTION(callbacks);
    result = function(self, arguments);
    Py_END_CRITICAL_SECTION();
    return result;
#else
    return function(self, arguments);
#endif
}

/* Define guarded_FUNCTION, which only one thread runs at a time. */
#define GUARDED(function)                                                                          \
    static PyObject *guarded_##function(PyObject *self, PyObject *arguments)                       \
    {                                                                                              \
        return call_guarded(function, self, arguments);                                            \
    }

GUARDED(on_gc)
GUARDED(start)
GUARDED(export)
GUARDED(set_user_counter)
GUARDED(update)
GUARDED(stop)

static PyMethodDef callback_definition = {"rtsstats_cpython", guarded_on_gc, METH_VARARGS, NULL};

static PyMethodDef functions[] = {
    {"start", guarded_start, METH_VARARGS, NULL},
    {"export", guarded_export, METH_NOARGS, NULL},
    {"set_user_counter", guarded_set_user_counter, METH_VARARGS, NULL},
    {"update", guarded_update, METH_NOARGS, NULL},
    {"stop", guarded_stop, METH_NOARGS, NULL},
    {0},
};

static PyModuleDef module = {
    .m_base = PyModuleDef_HEAD_INIT,
    .m_name = "rtsstats._native._collector",
    .m_size = -1,
    .m_methods = functions,
};

PyMODINIT_FUNC PyInit__collector(void);

PyMODINIT_FUNC PyInit__collector(void)
{
    gc_module = PyImport_ImportModule("gc");
    callbacks = gc_module ? PyObject_GetAttrString(gc_module, "callbacks") : NULL;
    callback = callbacks ? PyCFunction_NewEx(&callback_definition, NULL, NULL) : NULL;
    PyObject *created = callback ? PyModule_Create(&module) : NULL;
#ifdef Py_GIL_DISABLED
    if (created && PyUnstable_Module_SetGIL(created, Py_MOD_GIL_NOT_USED) < 0)
        Py_CLEAR(created);
#endif
    return created;
}
