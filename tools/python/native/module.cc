#include <exception>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/play/core_limits.h"
#include "alea/service/client/remote_agent.h"
#include "alea/tools/python/native/bindings.h"
#include "alea/tools/python/native/host.h"

namespace alea::python {
namespace {

void Translate(const std::exception_ptr& thrown, void* input_error) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    PyErr_SetString(static_cast<PyObject*>(input_error), AsUtf8(error.what()).c_str());
  } catch (const Error& error) {
    PyErr_SetString(PyExc_RuntimeError, AsUtf8(error.what()).c_str());
  }
}

}  // namespace

NB_MODULE(_native, module) {
  // Whatever a program still holds at its end would be reported.
  nanobind::set_leak_warnings(false);
  nanobind::object input_error = nanobind::module_::import_("alea.errors").attr("InputError");
  nanobind::register_exception_translator(Translate, input_error.release().ptr());
  nanobind::module_::import_("atexit").attr("register")(nanobind::cpp_function(EndCallbacks));
  RegisterRemoteAgent();
  module.def("default_threads", DefaultThreads);
  BindGames(module);
  BindAgents(module);
  BindVectorEnv(module);
  BindRecords(module);
}

}  // namespace alea::python
