! Smoluchowski coagulation of an aerosol with a Brownian kernel and a monomer source,
! integrated by the midpoint rule.
! Tuned: the gain and loss sums are interchanged to run down the columns of the kernel, fused,
! unrolled over four columns and shared among the threads.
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
        real(dbl) :: gain(self%nsize), loss(self%nsize)

        call collisions(self%nsize, self%kernel, conc, gain, loss)
        rate = 0.5d0 * gain - conc * loss
        rate(1) = rate(1) + self%inflow
    end subroutine tendency

    subroutine collisions(n, kernel, conc, gain, loss)
        integer, intent(in) :: n
        real(dbl), intent(in) :: kernel(n, n), conc(n)
        real(dbl), intent(out) :: gain(n), loss(n)
        real(dbl) :: s0, s1, s2, s3
        integer :: i, j, k, l

        gain = 0.d0
        !$omp parallel do schedule(static, 4) private(s0, s1, s2, s3) reduction(+:gain)
        do j = 1, n - 3, 4
            s0 = 0.d0; s1 = 0.d0; s2 = 0.d0; s3 = 0.d0
            !$omp simd reduction(+:s0, s1, s2, s3)
            do i = 1, n
                s0 = s0 + kernel(i, j) * conc(i)
                s1 = s1 + kernel(i, j + 1) * conc(i)
                s2 = s2 + kernel(i, j + 2) * conc(i)
                s3 = s3 + kernel(i, j + 3) * conc(i)
            end do
            loss(j:j + 3) = [s0, s1, s2, s3]
            do k = j + 1, j + 3
                do l = j, k - 1
                    gain(k) = gain(k) + kernel(k - l, l) * conc(k - l) * conc(l)
                end do
            end do
            !$omp simd
            do i = 4, n - j
                gain(i + j) = gain(i + j) + kernel(i, j) * conc(i) * conc(j) &
                    + kernel(i - 1, j + 1) * conc(i - 1) * conc(j + 1) &
                    + kernel(i - 2, j + 2) * conc(i - 2) * conc(j + 2) &
                    + kernel(i - 3, j + 3) * conc(i - 3) * conc(j + 3)
            end do
        end do
        do j = n - mod(n, 4) + 1, n
            loss(j) = sum(kernel(:, j) * conc)
            do i = 1, n - j
                gain(i + j) = gain(i + j) + kernel(i, j) * conc(i) * conc(j)
            end do
        end do
    end subroutine collisions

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
