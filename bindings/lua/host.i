/* SPDX-License-Identifier: BSD-3-Clause */
%{
#define HOST_RAISE(error)                                                                          \
    luaL_error(L, "rtsstats: %s: %s", rtss_code_word("status", (error)->status), (error)->message)
%}

/* Left to itself, SWIG would pass these through a float. */
%typemap(in, checkfn="lua_isnumber") int64_t "$1 = luaL_checkinteger(L, $input);"
%typemap(out) int64_t "lua_pushinteger(L, $1); SWIG_arg++;"

%typemap(in, checkfn="lua_isstring") host_bytes "$1.data = lua_tolstring(L, $input, &$1.length);"
%typemap(out) rtss_stats "lua_pushlstring(L, (const char *)&$1, sizeof $1); SWIG_arg++;"

%typemap(out) host_value {
    if ($1.kind == HOST_ABSENT)
        lua_pushnil(L);
    else if ($1.kind == HOST_TEXT)
        lua_pushstring(L, $1.text);
    else if ($1.kind == HOST_REAL)
        lua_pushnumber(L, $1.real);
    else
        lua_pushinteger(L, (lua_Integer)$1.integer);
    SWIG_arg++;
}
