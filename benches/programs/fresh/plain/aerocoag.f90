! Smoluchowski coagulation of an aerosol with a tabulated Brownian kernel, forward Euler.
module coag
  implicit none
  integer, parameter :: nb = 1200
  real(8) :: beta(nb,nb)
contains
  subroutine rates(c, dcdt)
    real(8), intent(in) :: c(nb)
    real(8), intent(out) :: dcdt(nb)
    real(8) :: gain, loss
    integer :: i, k
    do k = 1, nb
      gain = 0d0
      do i = 1, k - 1
        gain = gain + beta(i,k-i)*c(i)*c(k-i)
      end do
      loss = 0d0
      do i = 1, nb
        loss = loss + beta(i,k)*c(i)
      end do
      dcdt(k) = 0.5d0*gain - loss*c(k)
    end do
  end subroutine rates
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
