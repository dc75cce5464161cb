.PHONY: soak sanitize-gpu

EMBED_soak := tests/soak/tasks.cu tests/soak/tasks.h
SOAK_OBJECTS := $(patsubst %,$(OUT)/obj/%.o,$(call below,tests/soak common,%.c))
OBJECTS += $(SOAK_OBJECTS)
-include $(SOAK_OBJECTS:.o=.d)

$(OUT)/obj/tests/soak/%: private PREPROCESS += $(CUDA_FLAGS)

$(OUT)/swingle-soak $(BUNDLE)/swingle-soak: $(SOAK_OBJECTS) $(OUT)/embedded/soak.o $(OUT)/libswingle.a
	$(LINK)

bundle: $(BUNDLE)/swingle-soak

soak: $(OUT)/swingle-soak
	$(call step,TEST,$<) $(TEST_ENVIRONMENT) $< $(SOAK_FLAGS)

sanitize-gpu: $(OUT)/swingle
	$(call step,TEST,$<) $(TEST_ENVIRONMENT) PATH="$$PATH$(if $(TOOLKIT),:$(TOOLKIT)/bin)" scripts/sanitize-gpu.sh $<
