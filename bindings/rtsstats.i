/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The one SWIG interface. Each host's folder has a host.i that says how to pass int64_t,
 * host_bytes, host_value and rtss_stats, and that defines HOST_RAISE(error).
 */
%module core

%{
#include "host.h"
%}

%include "host.i"

%exception {
    host_error()->status = RTSS_OK;
    $action
    if (host_error()->status != RTSS_OK) {
        HOST_RAISE(host_error());
    }
}

%rename("%(strip:[host_])s", %$isfunction) "";

#ifndef HOST_FREES_HANDLES
/* The host's collector frees a handle that one of these made. */
%newobject host_open;
%newobject host_table_options;
%newobject host_read_table;
%newobject host_create_recorder;
%ignore host_free;
%rename(Handle) host_handle;
%nodefaultctor host_handle;
%noexception host_handle::~host_handle;
typedef struct host_handle {
    %extend {
        ~host_handle() { host_free($self); }
    }
} host_handle;
#endif

%include "host.h"
