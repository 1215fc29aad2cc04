/* SPDX-License-Identifier: BSD-3-Clause */
%{
#define HOST_RAISE(error)                                                                          \
    rb_funcall(rb_path2class("Rtsstats::Error"), rb_intern("raise_for"), 2,                        \
               rb_str_new_cstr(rtss_code_word("status", (error)->status)),                         \
               rb_utf8_str_new_cstr((error)->message))
%}

/* NUM2LL alone would cut a Float down to an integer. */
%typemap(in) int64_t {
    if (!RB_INTEGER_TYPE_P($input))
        rb_raise(rb_eTypeError, "expected an Integer, not %s", rb_obj_classname($input));
    $1 = NUM2LL($input);
}
%typemap(out) int64_t "$result = LL2NUM($1);"

%typemap(in) const char * "$1 = NIL_P($input) ? NULL : StringValueCStr($input);"
%typemap(freearg) const char * ""

%typemap(in) host_bytes {
    Check_Type($input, T_STRING);
    $1 = (host_bytes){RSTRING_PTR($input), (size_t)RSTRING_LEN($input)};
}
%typemap(out) rtss_stats "$result = rb_obj_freeze(rb_str_new((const char *)&$1, sizeof $1));"

%typemap(out) host_value {
    if ($1.kind == HOST_ABSENT)
        $result = Qnil;
    else if ($1.kind == HOST_TEXT)
        $result = rb_utf8_str_new_cstr($1.text);
    else if ($1.kind == HOST_REAL)
        $result = DBL2NUM($1.real);
    else
        $result = $1.kind == HOST_SIGNED ? LL2NUM((int64_t)$1.integer) : ULL2NUM($1.integer);
}
