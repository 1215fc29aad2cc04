/* SPDX-License-Identifier: BSD-3-Clause */

/*
 * The module rtsstats._native._holder: an object that holds an rtss_stats, and reads its fields.
 *
 * It is in C because a field that is read through cffi takes about twice as long. The package fills
 * an object before it hands it out and never writes to it again, so threads need no lock.
 */
#include <Python.h>

#include <rtsstats/rtsstats.h>

typedef struct holder {
    PyObject base;
    rtss_stats stats;
} holder;

static PyTypeObject *holder_type;

/* The struct in the second of two arguments. NULL with an exception set if there is none. */
static const rtss_stats *stats_in(PyObject *const *arguments, Py_ssize_t count)
{
    if (count == 2 && PyObject_TypeCheck(arguments[1], holder_type))
        return &((const holder *)arguments[1])->stats;
    PyErr_SetString(PyExc_TypeError, "expected a sample");
    return NULL;
}

static PyObject *read_field(PyObject *const *arguments, Py_ssize_t count, int is_signed)
{
    const rtss_stats *stats = stats_in(arguments, count);
    if (!stats)
        return NULL;
    uint64_t value;
    size_t offset = PyLong_AsSize_t(arguments[0]);
    if (offset > sizeof *stats - sizeof value)
        return PyErr_Format(PyExc_ValueError, "no field lies at the offset %R", arguments[0]);
    if (!rtss_has_(stats, offset))
        return Py_NewRef(Py_None);
    memcpy(&value, (const char *)stats + offset, sizeof value);
    return is_signed ? PyLong_FromLongLong((int64_t)value) : PyLong_FromUnsignedLongLong(value);
}

static PyObject *read_int64(PyObject *Py_UNUSED(module), PyObject *const *arguments,
                            Py_ssize_t count)
{
    return read_field(arguments, count, 1);
}

static PyObject *read_uint64(PyObject *Py_UNUSED(module), PyObject *const *arguments,
                             Py_ssize_t count)
{
    return read_field(arguments, count, 0);
}

static PyObject *blank(PyObject *Py_UNUSED(module), PyObject *class)
{
    if (!PyType_Check(class) || !PyType_IsSubtype((PyTypeObject *)class, holder_type))
        return PyErr_Format(PyExc_TypeError, "%R is no kind of sample", class);
    holder *made = (holder *)PyType_GenericAlloc((PyTypeObject *)class, 0);
    if (made) {
        made->stats.size = sizeof made->stats;
        made->stats.abi_version = RTSS_ABI_VERSION;
    }
    return (PyObject *)made;
}

static PyObject *copy_as(PyObject *module, PyObject *const *arguments, Py_ssize_t count)
{
    const rtss_stats *stats = stats_in(arguments, count);
    holder *made = stats ? (holder *)blank(module, arguments[0]) : NULL;
    if (made)
        made->stats = *stats;
    return (PyObject *)made;
}

static PyObject *get_address(PyObject *self, void *Py_UNUSED(closure))
{
    return PyLong_FromVoidPtr(&((holder *)self)->stats);
}

static PyGetSetDef attributes[] = {{.name = "_address", .get = get_address}, {0}};

/* It has no __new__ of its own, since pickles make their objects with that of `object`. */
static PyType_Slot slots[] = {{Py_tp_getset, attributes}, {0}};

static PyType_Spec holder_spec = {
    .name = "rtsstats._native._holder.Holder",
    .basicsize = sizeof(holder),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .slots = slots,
};

#define FAST(function) (PyCFunction)(void (*)(void))(function), METH_FASTCALL

static PyMethodDef functions[] = {
    {"read_int64", FAST(read_int64), NULL},
    {"read_uint64", FAST(read_uint64), NULL},
    {"blank", blank, METH_O, NULL},
    {"copy_as", FAST(copy_as), NULL},
    {0},
};

static PyModuleDef definition = {
    .m_base = PyModuleDef_HEAD_INIT,
    .m_name = "rtsstats._native._holder",
    .m_size = -1,
    .m_methods = functions,
};

PyMODINIT_FUNC PyInit__holder(void);

PyMODINIT_FUNC PyInit__holder(void)
{
    holder_type = (PyTypeObject *)PyType_FromSpec(&holder_spec);
    PyObject *created = holder_type ? PyModule_Create(&definition) : NULL;
    if (created && PyModule_AddType(created, holder_type) < 0)
        Py_CLEAR(created);
#ifdef Py_GIL_DISABLED
    if (created && PyUnstable_Module_SetGIL(created, Py_MOD_GIL_NOT_USED) < 0)
        Py_CLEAR(created);
#endif
    return created;
}
