#include "compiler/lower/passes/load.hpp"

#include "compiler/lower/ir/linking.hpp"
#include "format/image.hpp"
#include "format/launch_abi.hpp"

#include <llvm/IR/IRBuilder.h>

namespace candor::lower {
namespace {

image::View open(std::string_view bytes) {
  const std::optional<image::View> view = image::View::open(bytes);
  if (!view || hash_of(view->bytes().substr(sizeof(image::Header))) != view->hash())
    throw Failure{Report(Code::bad_image, "the kernel image in the program is damaged").fix("rebuild the program")};
  return *view;
}

bool lacks_export_of(const Module& module, const image::View& image) {
  return any_of(image.exports(), [&](StringRef name) {
    const Function* function = module.getFunction(name);
    return function && function->isDeclaration();
  });
}

Function* add_kernel(Module& module, StringRef entry, uint64_t argument_bytes, uint64_t alignment) {
  IRBuilder<> builder(module.getContext());
  FunctionType* type = FunctionType::get(builder.getVoidTy(), {builder.getPtrTy()}, false);
  Function* kernel = Function::Create(type, GlobalValue::ExternalLinkage, abi::entry, module);
  // Nothing writes the arguments, so these attributes hold across barriers too. If the kernel tries to write them,
  // `flatten` gives it a copy.
  kernel->getArg(0)->addAttrs(AttrBuilder(module.getContext())
                                  .addAttribute(Attribute::NoAlias)
                                  .addAttribute(Attribute::ReadOnly)
                                  .addAlignmentAttr(alignment)
                                  .addDereferenceableAttr(argument_bytes));
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", kernel));
  builder.CreateCall(module.getOrInsertFunction(entry, type),
                     builder.CreateInBoundsPtrAdd(kernel->getArg(0), builder.getInt64(abi::closure_offset)));
  builder.CreateRetVoid();
  return kernel;
}

} // namespace

void load_kernel(Job& job, LLVMContext& context, std::span<const std::string> images) {
  std::vector<image::View> views;
  for (const std::string& bytes : images) views.push_back(open(bytes));
  job.facts = decode_facts(views.at(0).facts(job.request.kernel));
  job.module = std::make_unique<Module>(job.facts.name, context);
  job.kernel = add_kernel(*job.module, image::entry_name(job.request.kernel), job.argument_bytes(),
                          job.request.target.argument_alignment);

  const auto link = [&](const image::View& view) { link_needed(*job.module, {view.bitcode(), "a kernel image"}); };
  link(views[0]);
  // Images may import from each other, so this repeats until a round links nothing.
  bool linked = true;
  while (linked) {
    linked = false;
    for (const image::View& view : views) {
      if (!lacks_export_of(*job.module, view)) continue;
      link(view);
      linked = true;
    }
  }
  link_library(*job.module, "device-library.bc");
}

} // namespace candor::lower
