# telaio as a step of a Make build. It sees all the sources at once, as one program.
TELAIO ?= telaio
FC = gfortran
SOURCES = ../totals.f90

totals: $(SOURCES)
	$(TELAIO) parallelize $(SOURCES) -o threaded/
	$(FC) -O3 -fopenmp $(addprefix threaded/,$(notdir $(SOURCES))) -o $@
