! Collisional relaxation of two electron beams: the Landau operator in a two-dimensional
! velocity space, evaluated by direct quadrature over all pairs of mesh points.
program landau
  implicit real(8) (a-h,o-z)
  parameter (m=36, nsteps=12)
  dimension v(-m:m), f(-m:m,-m:m), gx(-m:m,-m:m), gy(-m:m,-m:m)
  dimension fluxx(-m:m,-m:m), fluxy(-m:m,-m:m)

  dv = 4.5d0/m
  dt = 4d-4
  do i = -m, m
    v(i) = i*dv
  end do
  do j = -m, m
    do i = -m, m
      f(i,j) = 0.1d0*exp(-0.6d0*((v(i)-1.3d0)**2 + v(j)**2)) &
             + 0.07d0*exp(-0.5d0*((v(i)+1.5d0)**2 + (v(j)-0.4d0)**2))
    end do
  end do

  gx = 0
  gy = 0
  fluxx = 0
  fluxy = 0
  do n = 1, nsteps
    do j = -m+1, m-1
      do i = -m+1, m-1
        gx(i,j) = (f(i+1,j) - f(i-1,j))/(2*dv)
        gy(i,j) = (f(i,j+1) - f(i,j-1))/(2*dv)
      end do
    end do
    call collide(m, dv, v, f, gx, gy, fluxx, fluxy)
    do j = -m+1, m-1
      do i = -m+1, m-1
        f(i,j) = f(i,j) + dt*(fluxx(i+1,j) - fluxx(i-1,j) + fluxy(i,j+1) - fluxy(i,j-1))/(2*dv)
      end do
    end do
  end do

  tx = 0
  ty = 0
  do j = -m, m
    do i = -m, m
      tx = tx + v(i)**2*f(i,j)*dv**2
      ty = ty + v(j)**2*f(i,j)*dv**2
    end do
  end do
  write (*,'(4es20.12)') tx, ty, sum(f**2), sum(fluxx**2 + fluxy**2)
end program landau

subroutine collide(m, dv, v, f, gx, gy, fluxx, fluxy)
  implicit real(8) (a-h,o-z)
  dimension v(-m:m), f(-m:m,-m:m), gx(-m:m,-m:m), gy(-m:m,-m:m)
  dimension fluxx(-m:m,-m:m), fluxy(-m:m,-m:m)
  ! diffusion tensor d and drag a at (i,j), from the partners at (k,l)
  do j = -m+1, m-1
    do i = -m+1, m-1
      dxx = 0
      dxy = 0
      dyy = 0
      ax = 0
      ay = 0
      do l = -m+1, m-1
        do k = -m+1, m-1
          if (k == i .and. l == j) cycle
          wx = v(i) - v(k)
          wy = v(j) - v(l)
          w2 = wx*wx + wy*wy
          c = 1/(w2*sqrt(w2))
          uxx = c*wy*wy
          uxy = -c*wx*wy
          uyy = c*wx*wx
          dxx = dxx + uxx*f(k,l)
          dxy = dxy + uxy*f(k,l)
          dyy = dyy + uyy*f(k,l)
          ax = ax + uxx*gx(k,l) + uxy*gy(k,l)
          ay = ay + uxy*gx(k,l) + uyy*gy(k,l)
        end do
      end do
      fluxx(i,j) = dv**2*(dxx*gx(i,j) + dxy*gy(i,j) - ax*f(i,j))
      fluxy(i,j) = dv**2*(dxy*gx(i,j) + dyy*gy(i,j) - ay*f(i,j))
    end do
  end do
end subroutine collide
