! Smoluchowski coagulation of an aerosol with a Brownian kernel and a monomer source,
! integrated by the midpoint rule.
module smoluchowski
    implicit none
    integer, parameter :: dbl = kind(0.d0)

    type :: aerosol_t
        integer :: nsize
        real(dbl) :: inflow
        real(dbl), allocatable :: kernel(:, :)
    end type aerosol_t

contains

    function new_aerosol(nsize, inflow) result(self)
        integer, intent(in) :: nsize
        real(dbl), intent(in) :: inflow
        type(aerosol_t) :: self
        real(dbl) :: radius(nsize)
        integer :: i, j

        self%nsize = nsize
        self%inflow = inflow
        allocate(self%kernel(nsize, nsize))
        radius = [(real(i, dbl)**(1.d0 / 3.d0), i = 1, nsize)]
        do j = 1, nsize
            do i = 1, nsize
                self%kernel(i, j) = (radius(i) + radius(j))**2 / (radius(i) * radius(j))
            end do
        end do
    end function new_aerosol

    subroutine tendency(self, conc, rate)
        type(aerosol_t), intent(in) :: self
        real(dbl), intent(in) :: conc(:)
        real(dbl), intent(out) :: rate(:)
        real(dbl) :: gain, loss
        integer :: j, k

        do k = 1, self%nsize
            gain = 0.d0
            do j = 1, k - 1
                gain = gain + self%kernel(k - j, j) * conc(k - j) * conc(j)
            end do
            loss = 0.d0
            do j = 1, self%nsize
                loss = loss + self%kernel(j, k) * conc(j)
            end do
            rate(k) = 0.5d0 * gain - conc(k) * loss
        end do
        rate(1) = rate(1) + self%inflow
    end subroutine tendency

end module smoluchowski

program coag
    use smoluchowski
    implicit none
    integer, parameter :: nsize = 1150, nstep = 350
    real(dbl), parameter :: dt = 0.01d0
    type(aerosol_t) :: model
    real(dbl) :: conc(nsize), half(nsize), rate(nsize), mass(nsize)
    integer :: i, istep

    model = new_aerosol(nsize, 0.4d0)
    mass = [(real(i, dbl), i = 1, nsize)]
    conc = 0.5d0 / mass**2

    do istep = 1, nstep
        call tendency(model, conc, rate)
        half = conc + 0.5d0 * dt * rate
        call tendency(model, half, rate)
        conc = conc + dt * rate
    end do

    print '(es20.12)', sum(conc), sum(mass * conc), sum(mass**2 * conc)
end program coag
