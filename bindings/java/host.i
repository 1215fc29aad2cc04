/* SPDX-License-Identifier: BSD-3-Clause */
/* Java has a Cleaner, which needs the handle as a plain number. */
#define HOST_FREES_HANDLES

%pragma(java) jniclassclassmodifiers="final class"
%pragma(java) moduleclassmodifiers="final class"
%pragma(java) jniclasscode=%{
  static {
    NativeLibrary.load();
  }
%}

%{
#define HOST_RAISE(error) throw_error(jenv, (error))

static jbyteArray new_bytes(JNIEnv *env, const void *data, size_t length)
{
    jbyteArray bytes = (*env)->ExceptionCheck(env) ? NULL : (*env)->NewByteArray(env, (jsize)length);
    if (bytes)
        (*env)->SetByteArrayRegion(env, bytes, 0, (jsize)length, data);
    return bytes;
}

/* The message goes as bytes, since JNI's own strings must be valid UTF-8. */
static void throw_error(JNIEnv *env, const rtss_error *error)
{
    jstring status = (*env)->NewStringUTF(env, rtss_code_word("status", (uint64_t)error->status));
    jbyteArray message = new_bytes(env, error->message, strlen(error->message));
    jclass class = message ? (*env)->FindClass(env, "rtsstats/RtsstatsException") : NULL;
    jmethodID raise = class ? (*env)->GetStaticMethodID(env, class, "raise", "(Ljava/lang/String;[B)V") : NULL;
    if (raise)
        (*env)->CallStaticVoidMethod(env, class, raise, status, message);
}

static jclass long_class, double_class;
static jmethodID box_long, box_double;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved)
{
    JNIEnv *env;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_OK)
        return JNI_ERR;
    long_class = (*env)->NewGlobalRef(env, (*env)->FindClass(env, "java/lang/Long"));
    double_class = (*env)->NewGlobalRef(env, (*env)->FindClass(env, "java/lang/Double"));
    box_long = (*env)->GetStaticMethodID(env, long_class, "valueOf", "(J)Ljava/lang/Long;");
    box_double = (*env)->GetStaticMethodID(env, double_class, "valueOf", "(D)Ljava/lang/Double;");
    return JNI_VERSION_1_8;
}

static jobject box(JNIEnv *env, host_value value)
{
    if (value.kind == HOST_ABSENT)
        return NULL;
    if (value.kind == HOST_TEXT)
        return (*env)->NewStringUTF(env, value.text);
    if (value.kind == HOST_REAL)
        return (*env)->CallStaticObjectMethod(env, double_class, box_double, value.real);
    return (*env)->CallStaticObjectMethod(env, long_class, box_long, (jlong)value.integer);
}
%}

%define PASS_AS(c_type, jni_type, java_type)
%typemap(jni) c_type #jni_type
%typemap(jtype) c_type #java_type
%typemap(jstype) c_type #java_type
%typemap(javain) c_type "$javainput"
%typemap(javaout) c_type { return $jnicall; }
%enddef

PASS_AS(int64_t, jlong, long)
%typemap(in) int64_t "$1 = $input;"
%typemap(out) int64_t "$result = $1;"

PASS_AS(host_handle *, jlong, long)

PASS_AS(host_bytes, jbyteArray, byte[])
%typemap(in) host_bytes (jbyte copy[2048]) {
    if (!$input) {
        SWIG_JavaThrowException(jenv, SWIG_JavaNullPointerException, "the sample is null");
        return $null;
    }
    jsize length = (*jenv)->GetArrayLength(jenv, $input);
    length = length < (jsize)sizeof copy ? length : (jsize)sizeof copy;
    (*jenv)->GetByteArrayRegion(jenv, $input, 0, length, copy);
    $1 = (host_bytes){copy, (size_t)length};
}

PASS_AS(rtss_stats, jbyteArray, byte[])
%typemap(out) rtss_stats "$result = new_bytes(jenv, &$1, sizeof $1);"

PASS_AS(host_value, jobject, Object)
%typemap(out) host_value "$result = box(jenv, $1);"
