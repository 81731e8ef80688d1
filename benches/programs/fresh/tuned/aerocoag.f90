! Smoluchowski coagulation of an aerosol with a tabulated Brownian kernel, forward Euler.
module coag
  implicit none
  integer, parameter :: nb = 1200
  real(8) :: beta(nb,nb)
contains
  subroutine rates(c, dcdt)
    real(8), intent(in) :: c(nb)
    real(8), intent(out) :: dcdt(nb)
    real(8) :: gain(nb), loss(nb)
    integer :: j
    gain = 0d0
    !$omp parallel do schedule(static,1) reduction(+:gain)
    do j = 1, nb, 8   ! 8 divides nb
      call strip(j, beta(1,j), c, gain, loss(j))
    end do
    dcdt = 0.5d0*gain - loss*c
  end subroutine rates

  subroutine strip(j, b, c, gain, loss)
    integer, intent(in) :: j
    real(8), intent(in) :: b(nb,0:7), c(nb)
    real(8) :: gain(nb), loss(0:7), s0, s1, s2, s3, s4, s5, s6, s7
    integer :: i, l
    s0 = 0d0
    s1 = 0d0
    s2 = 0d0
    s3 = 0d0
    s4 = 0d0
    s5 = 0d0
    s6 = 0d0
    s7 = 0d0
    !$omp simd reduction(+:s0,s1,s2,s3,s4,s5,s6,s7) simdlen(8)
    do i = 1, nb
      s0 = s0 + b(i,0)*c(i)
      s1 = s1 + b(i,1)*c(i)
      s2 = s2 + b(i,2)*c(i)
      s3 = s3 + b(i,3)*c(i)
      s4 = s4 + b(i,4)*c(i)
      s5 = s5 + b(i,5)*c(i)
      s6 = s6 + b(i,6)*c(i)
      s7 = s7 + b(i,7)*c(i)
    end do
    loss = [s0, s1, s2, s3, s4, s5, s6, s7]
    do l = 0, 6
      do i = 1, 7 - l
        gain(i+j+l) = gain(i+j+l) + b(i,l)*c(i)*c(j+l)
      end do
    end do
    !$omp simd
    do i = 8, nb - j
      gain(i+j) = gain(i+j) &
        + b(i-0,0)*c(i-0)*c(j+0) &
        + b(i-1,1)*c(i-1)*c(j+1) &
        + b(i-2,2)*c(i-2)*c(j+2) &
        + b(i-3,3)*c(i-3)*c(j+3) &
        + b(i-4,4)*c(i-4)*c(j+4) &
        + b(i-5,5)*c(i-5)*c(j+5) &
        + b(i-6,6)*c(i-6)*c(j+6) &
        + b(i-7,7)*c(i-7)*c(j+7)
    end do
  end subroutine strip
end module coag

program aerocoag
  use coag
  implicit none
  real(8) :: c(nb), dcdt(nb), rad(nb), m0, m1, m2
  integer :: i, j, step
  do i = 1, nb
    rad(i) = dble(i)**(1d0/3d0)
    c(i) = exp(-i/40d0)/40d0
  end do
  !$omp parallel do private(i)
  do j = 1, nb
    do i = 1, nb
      beta(i,j) = (rad(i) + rad(j))*(1d0/rad(i) + 1d0/rad(j))
    end do
  end do
  do step = 1, 240
    call rates(c, dcdt)
    c = c + 0.004d0*dcdt
  end do
  m0 = 0d0; m1 = 0d0; m2 = 0d0
  do i = 1, nb
    m0 = m0 + c(i)
    m1 = m1 + c(i)*i
    m2 = m2 + c(i)*i*i
  end do
  print '(3es22.13)', m0, m1, m2
end program aerocoag
